// These are the arguments of the commands that register and start runs.

#include <algorithm>

#include "runtime/cli/parser.h"

namespace pwc::run_cli {
namespace {

// The word is NAME=THREADS, and perhaps a colon and the type.
scheduler::WorkerNode node_of(const std::string& word) {
  const std::size_t sign = word.rfind('=');
  const std::size_t colon = word.find(':', sign);
  const std::string type = colon == std::string::npos ? "any" : word.substr(colon + 1);

  if (sign == 0 || sign == std::string::npos || (type != "any" && type != "own")) {
    throw CLI::ValidationError(
        fmt::format("`{}` is not of the form NAME=THREADS or NAME=THREADS:own", word));
  }
  const int threads = number_of(word.substr(sign + 1, colon - sign - 1), 0);
  return {word.substr(0, sign), static_cast<std::size_t>(threads), type == "any"};
}

void add_node(Options& options, scheduler::WorkerNode node) {
  if (std::ranges::count(options.nodes, node.name, &scheduler::WorkerNode::name) > 0) {
    throw CLI::ValidationError(fmt::format("the node `{}` is given twice", node.name));
  }
  options.nodes.push_back(std::move(node));
}

void add_run(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app = parser.add_command(
      "run", run, "Run the jobs of some dates, going on from where the last run stopped",
      "pwc-run run pipelines.plan 2027-01-01,2027-01-31 -j 4");
  parser.add_plan(app);
  parser.add_dates(app)->required();
  parser.add_filter(app);
  parser.add_running_options(app);

  app.add_flag("--dry-run", options.is_dry_run,
               "Print the commands in order, and run and record nothing");
  app.add_flag("--no-wait", options.no_wait,
               "Exit when nothing can start, in place of waiting for data or a retry");
  parser.add_poll(app);
  app.add_flag("--isolated", options.is_isolated,
               "Take unregistered runs outside these dates and this filter as done");
  app.add_flag("--no-hooks", options.no_hooks,
               "Leave out retries, notifications and the other hooks");
  parser.add_part(app);
}

void add_tick(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app = parser.add_command("tick", tick, "Run all that is due and can start, then exit",
                                     "pwc-run tick pipelines.plan");
  parser.add_plan(app);
  parser.add_since(app);
  add_option(app, "--now", "TIME", "Set the clock, in ISO 8601",
             [&](const std::string& word) { options.now = word; });
  app.add_flag("--trust-clock", options.trusts_clock,
               "Go on though the clock is behind the last tick, or over a year ahead");
  add_option(app, "--only", "FILE", "Run only the jobs that this file names, one a line",
             [&](const std::string& word) { options.only = word; });
  add_option(app, "--poll", "SECONDS", "While jobs run, take on what falls due, and look for data",
             [&](const std::string& word) {
               parser.set_poll(word);
               options.keeps_up = true;
             });
  app.add_flag("--report-failures", options.reports_failures,
               "Exit with 1 for the failed runs of earlier ticks too");
  parser.add_running_options(app);
}

void add_register(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app = parser.add_command("register", register_runs,
                                     "Enter the runs of some dates in the store, and run nothing",
                                     "pwc-run register pipelines.plan 2027-01-05");
  parser.add_plan(app);
  parser.add_dates(app)->required();
  parser.add_filter(app);
  parser.add_job_names(app);

  using Known = scheduler::RegistrationOptions::Known;
  scheduler::RegistrationOptions& registration = options.registration;
  CLI::Option* reset = app.add_flag_callback(
      "--reset", [&registration] { registration.known = Known::Reset; },
      "Start the runs that are registered already afresh (default: they keep their states)");
  app.add_flag_callback(
         "--known-only", [&registration] { registration.known = Known::Require; },
         "Change nothing unless every run is registered already")
      ->excludes(reset);
  app.add_flag("--downstream", registration.restarts_downstream,
               "Set all that depends on the runs back to waiting");

  add_option(
      app, "--state", "STATE", "Of the runs that are new or reset, in place of the plan's",
      [&registration](const std::string& word) { registration.state = marked_state_of(word); });
  add_option(app, "--priority", "N", "In place of the plan's; lower numbers start first",
             [&registration](const std::string& word) {
               registration.priority = number_of(word, INT32_MIN);
             });
  app.add_flag("--dry-run", options.is_dry_run, "List the runs, and change nothing");
  parser.add_part(app);
}

void add_worker(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app =
      parser.add_command("worker", worker, "Run whatever is registered, until asked to stop",
                         "pwc-run worker --store mysql://pwc@db/jobs --node batch=8");
  add_option(app, "--node", "NAME=THREADS[:own]",
             "Threads for `exec_node NAME` and, unless `own`, for runs with no node; repeatable",
             [&](const std::string& word) { add_node(options, node_of(word)); })
      ->trigger_on_parse();
  add_option(app, "--host", "NAME", "What `exec_host` must be (default: this host's name)",
             [&](const std::string& word) { options.host = word; });

  CLI::Option* follow =
      add_option(app, "--follow", "PLAN", "Register the plan's runs as they fall due",
                 [&](const std::string& word) { options.plan = word; });
  parser.add_since(app)->needs(follow);
  app.add_flag("--until-idle", options.until_idle, "Exit when nothing runs or can start");

  parser.add_poll(app);
  parser.add_running_options(app);
  app.get_option("--jobs")->excludes("--node");

  add_option(app, "--pid-file", "FILE", "Keep the process id there, and refuse a second worker",
             [&](const std::string& word) { options.pid_file = word; });
  add_option(app, "--detach", "LOG", "Go into the background, and add the messages to this file",
             [&](const std::string& word) { options.detached_log = word; });
}

}  // namespace

void add_running_commands(Parser& parser) {
  add_run(parser);
  add_tick(parser);
  add_register(parser);
  add_worker(parser);
}

}  // namespace pwc::run_cli
