#include "runtime/cli/arguments.h"

#include <algorithm>
#include <thread>

#include <CLI/CLI.hpp>
#include <absl/strings/numbers.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/errors.h"
#include "runtime/cli/output.h"
#include "runtime/operations/error.h"
#include "runtime/operations/times.h"
#include "runtime/scheduler/refusal.h"
#include "runtime/terminal/command_line.h"

namespace pwc::run_cli {
namespace {

template <class T>
T valid(std::optional<T> value, const std::string& word, const char* expected) {
  if (!value) {
    throw CLI::ValidationError(fmt::format("`{}` is not {}", word, expected));
  }
  return *value;
}

time::Day date_of(const std::string& word) {
  return valid(time::parse_date(word), word, "a date: write YYYY-MM-DD");
}

time::DateRange dates_of(const std::string& word) {
  return valid(time::parse_dates(word), word, "a date or a range: write YYYY-MM-DD or FROM,TO");
}

int number_of(const std::string& word, int least) {
  int number = 0;
  if (!absl::SimpleAtoi(word, &number) || number < least) {
    throw CLI::ValidationError(fmt::format("`{}` is not a whole number from {} up", word, least));
  }
  return number;
}

// A bare number is seconds.
store::Duration duration_of(const std::string& word) {
  absl::Duration duration;
  const bool is_read =
      absl::ParseDuration(word, &duration) || absl::ParseDuration(word + "s", &duration);

  if (!is_read || duration < absl::ZeroDuration() || duration > absl::Hours(1'000'000)) {
    throw CLI::ValidationError(
        fmt::format("`{}` is not a length of time: write 90, 0.5, 10m or 2h", word));
  }
  return absl::ToChronoMilliseconds(duration);
}

store::Duration poll_interval_of(const std::string& word) {
  return std::max(duration_of(word), store::Duration(10));
}

plan::Mount mount_of(const std::string& word) {
  const std::size_t sign = word.find('=');
  if (sign == 0 || sign == std::string::npos || sign + 1 == word.size()) {
    throw CLI::ValidationError(fmt::format("`{}` is not of the form PREFIX=DIR", word));
  }
  return {word.substr(0, sign), word.substr(sign + 1)};
}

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

store::State marked_state_of(const std::string& word) {
  // Only a runtime can say that a run is running.
  const bool is_running = word == store::name_of(store::State::Running);
  return valid(store::parse_state(is_running ? "" : word), word,
               "one of waiting, succeeded, failed, suspended, timedout, skipped and discarded");
}

class RunParser {
 public:
  RunParser() {
    options_.settings.slots = std::max(2U, std::thread::hardware_concurrency());

    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(28);
    add_common_options(app_);

    add_run();
    add_simulate();
    add_tick();
    add_register();
    add_worker();
    add_reports();
    add_repairs();
    add_prune();

    app_.footer(
        "`pwc-run COMMAND --help` describes a command. `pwc build` makes a plan.\n"
        "Exit status: 0 fine, 1 jobs not succeeded, 2 wrong usage or could not run.");
  }

  int parse_and_run(int argc, char** argv) {
    return terminal::parse_and_run(app_, argc, argv,
                                   [this] { return static_cast<int>(run_command()); });
  }

 private:
  using Command = Exit (*)(const Options&);
  using Reader = std::function<void(const std::string&)>;

  // Dates that have no runs are worth a message, but nothing has gone wrong.
  Exit run_command() const {
    try {
      return command_(options_);
    } catch (const operations::Error& error) {
      if (error.kind != operations::Error::Kind::NoRunsSelected) {
        throw terminal::Failure(describe_error(error));
      }
      print_message(error.what());
      return Exit::Fine;
    } catch (const scheduler::Refusal& refusal) {
      throw terminal::Failure(describe_error(refusal));
    }
  }

  void add_run() {
    CLI::App& app = add_command(
        "run", run, "Run the jobs of some dates, going on from where the last run stopped",
        "pwc-run run pipelines.plan 2027-01-01,2027-01-31 -j 4");
    add_plan(app);
    add_dates(app)->required();
    add_filter(app);
    add_running_options(app);

    app.add_flag("--dry-run", options_.is_dry_run,
                 "Print the commands in order, and run and record nothing");
    app.add_flag("--no-wait", options_.no_wait,
                 "Exit when nothing can start, in place of waiting for data or a retry");
    add_poll(app);
    app.add_flag("--isolated", options_.is_isolated,
                 "Take unregistered runs outside these dates and this filter as done");
    app.add_flag("--no-hooks", options_.no_hooks,
                 "Leave out retries, notifications and the other hooks");
    add_part(app);
  }

  void add_simulate() {
    CLI::App& app = add_command("simulate", simulate,
                                "Schedule some dates on a virtual clock; run and record nothing",
                                "pwc-run simulate pipelines.plan 2027-01-01,2027-01-31");
    add_plan(app);
    add_dates(app)->required();
    add_filter(app);
    add_slots(app);
    add_format(app);
  }

  void add_tick() {
    CLI::App& app = add_command("tick", tick, "Run all that is due and can start, then exit",
                                "pwc-run tick pipelines.plan");
    add_plan(app);
    add_since(app);
    add(app, "--now", "TIME", "Set the clock, in ISO 8601",
        [this](const std::string& word) { options_.now = word; });
    app.add_flag("--trust-clock", options_.trusts_clock,
                 "Go on though the clock is behind the last tick, or over a year ahead");
    add(app, "--only", "FILE", "Run only the jobs that this file names, one a line",
        [this](const std::string& word) { options_.only = word; });
    add(app, "--poll", "SECONDS", "While jobs run, take on what falls due, and look for data",
        [this](const std::string& word) {
          set_poll(word);
          options_.keeps_up = true;
        });
    app.add_flag("--report-failures", options_.reports_failures,
                 "Exit with 1 for the failed runs of earlier ticks too");
    add_running_options(app);
  }

  void add_register() {
    CLI::App& app = add_command("register", register_runs,
                                "Enter the runs of some dates in the store, and run nothing",
                                "pwc-run register pipelines.plan 2027-01-05");
    add_plan(app);
    add_dates(app)->required();
    add_filter(app);

    using Known = scheduler::RegistrationOptions::Known;
    scheduler::RegistrationOptions& registration = options_.registration;
    CLI::Option* reset = app.add_flag_callback(
        "--reset", [&registration] { registration.known = Known::Reset; },
        "Start the runs that are registered already afresh (default: they keep their states)");
    app.add_flag_callback(
           "--known-only", [&registration] { registration.known = Known::Require; },
           "Change nothing unless every run is registered already")
        ->excludes(reset);
    app.add_flag("--downstream", registration.restarts_downstream,
                 "Set all that depends on the runs back to waiting");

    add(app, "--state", "STATE", "Of the runs that are new or reset, in place of the plan's",
        [&registration](const std::string& word) { registration.state = marked_state_of(word); });
    add(app, "--priority", "N", "In place of the plan's; lower numbers start first",
        [&registration](const std::string& word) {
          registration.priority = number_of(word, INT32_MIN);
        });
    app.add_flag("--dry-run", options_.is_dry_run, "List the runs, and change nothing");
    add_part(app);
  }

  void add_worker() {
    CLI::App& app = add_command("worker", worker, "Run whatever is registered, until asked to stop",
                                "pwc-run worker --store mysql://pwc@db/jobs --node batch=8");
    add(app, "--node", "NAME=THREADS[:own]",
        "Threads for `exec_node NAME` and, unless `own`, for runs with no node; repeatable",
        [this](const std::string& word) { add_node(node_of(word)); })
        ->trigger_on_parse();
    add(app, "--host", "NAME", "What `exec_host` must be (default: this host's name)",
        [this](const std::string& word) { options_.host = word; });

    CLI::Option* follow = add(app, "--follow", "PLAN", "Register the plan's runs as they fall due",
                              [this](const std::string& word) { options_.plan = word; });
    add_since(app)->needs(follow);
    app.add_flag("--until-idle", options_.until_idle, "Exit when nothing runs or can start");

    add_poll(app);
    add_running_options(app);
    app.get_option("--jobs")->excludes("--node");

    add(app, "--pid-file", "FILE", "Keep the process id there, and refuse a second worker",
        [this](const std::string& word) { options_.pid_file = word; });
    add(app, "--detach", "LOG", "Go into the background, and add the messages to this file",
        [this](const std::string& word) { options_.detached_log = word; });
  }

  void add_node(scheduler::WorkerNode node) {
    if (std::ranges::count(options_.nodes, node.name, &scheduler::WorkerNode::name) > 0) {
      throw CLI::ValidationError(fmt::format("the node `{}` is given twice", node.name));
    }
    options_.nodes.push_back(std::move(node));
  }

  void add_reports() {
    CLI::App& status_app =
        add_command("status", status, "Show the runs of a date, or a grid of several",
                    "pwc-run status 2027-01-01,2027-01-31");
    add_dates(status_app);
    add_format(status_app);

    add_job(add_command("why", why, "Follow a run's wait to its root",
                        "pwc-run why sh_report_2027-01-05"));

    add_jobs(add_command("upstream", upstream, "List all that some runs depend on, with its states",
                         "pwc-run upstream sh_report_2027-01-05"));

    CLI::App& logs_app =
        add_command("logs", logs, "Print a run's output", "pwc-run logs sh_report_2027-01-05");
    add_job(logs_app);
    add(logs_app, "--attempt", "N", "Only this attempt's (default: all, oldest first)",
        [this](const std::string& word) { options_.attempt = number_of(word, 1); });
    add(logs_app, "--step", "PATH", "Only this step's, of a workflow",
        [this](const std::string& word) { options_.step = word; });
  }

  void add_repairs() {
    CLI::App& rerun_app =
        add_command("rerun", rerun, "Set a run back to waiting, for the next `run` or `tick`",
                    "pwc-run rerun sh_import_2027-01-05 --downstream");
    add_job(rerun_app);
    rerun_app.add_flag("--downstream", options_.downstream,
                       "Also all that depends on it, on any date");
    rerun_app.add_flag("--resume", options_.resumes, "Go on from the failed step of its workflow");
    rerun_app
        .add_flag_callback(
            "--cleanup", [this] { options_.cleanup = workflow::Cleanup::Data; },
            "Delete the action's outputs, and not only their done-flags")
        ->excludes("--resume");
    rerun_app
        .add_flag_callback(
            "--keep-flags", [this] { options_.cleanup = workflow::Cleanup::Nothing; },
            "Leave the action's done-flags too")
        ->excludes("--cleanup", "--resume");
    rerun_app.add_flag("--dry-run", options_.is_dry_run,
                       "List the runs and what they would remove, and change nothing");

    CLI::App& mark_app = add_command("mark", mark, "Give a run a state",
                                     "pwc-run mark succeeded sh_import_2027-01-05");
    add(mark_app, "STATE", "",
        "waiting, succeeded, failed, suspended, timedout, skipped or discarded",
        [this](const std::string& word) { options_.state = marked_state_of(word); })
        ->required();
    add_job(mark_app);

    add_jobs(add_command("delete", delete_runs, "Take runs out of the store",
                         "pwc-run delete sh_import_2027-01-05"));
  }

  void add_prune() {
    CLI::App& app = add_command("prune", prune, "Remove old logs and the records of old successes",
                                "pwc-run prune --keep-days 90");
    CLI::Option* before =
        add(app, "--before", "DATE", "The first date to keep",
            [this](const std::string& word) { options_.pruning.before = date_of(word); });
    add(app, "--keep-days", "N", "Keep the last N dates that are over, and later ones",
        [this](const std::string& word) { options_.pruning.keep_days = number_of(word, 1); })
        ->excludes(before);
    app.add_flag("--logs-only", options_.pruning.logs_only, "Keep every record");
    add(app, "--project", "NAME|PLAN", "Only this project (default: each in the store)",
        [this](const std::string& word) { options_.pruning.project = word; });
  }

  CLI::App& add_command(const char* name, Command command, const char* summary,
                        const char* example) {
    CLI::App& app = *app_.add_subcommand(name, summary);
    app.footer(std::string("Example: ") + example);
    app.callback([this, command] { command_ = command; });
    add_common_options(app);
    return app;
  }

  void add_common_options(CLI::App& app) {
    app.set_version_flag("--version", "pwc-run " PWC_VERSION, "Print the version and exit");
    add(app, "--store", "STORE", "A file (default .pwc/state.db), or mysql://USER@HOST/DATABASE",
        [this](const std::string& word) {
          store::Address address = store::parse_address(word);
          address.files = options_.context.store.files;
          address.is_shared = options_.context.store.is_shared;
          options_.context.store = std::move(address);
        });
    add(app, "--log-dir", "DIR",
        "Where this host keeps logs (default: beside the store, or in .pwc)",
        [this](const std::string& word) { options_.context.store.files = word; });
    app.add_flag("--share", options_.context.store.is_shared,
                 "Let the umask say who can read a new store and new logs (default: their owner)");

    add(app, "--mount", "PREFIX=DIR",
        "The local folder that holds the data under a URI prefix; repeatable",
        [this](const std::string& word) { options_.context.mounts.push_back(mount_of(word)); })
        ->trigger_on_parse();
  }

  void add_format(CLI::App& app) {
    add(app, "--format", "text|jsonl", "(default text)", [this](const std::string& word) {
      const bool is_known = word == "text" || word == "jsonl";
      options_.format = valid(is_known ? std::optional(word) : std::nullopt, word, "text or jsonl");
    });
  }

  void add_slots(CLI::App& app) {
    add(app, "-j,--jobs", "N", "Runs at once (default: the processors, and 2 at least)",
        [this](const std::string& word) { options_.settings.slots = number_of(word, 1); });
  }

  void add_running_options(CLI::App& app) {
    add_slots(app);
    add(app, "--time-limit", "SECONDS", "For each run that the project sets no limit for",
        [this](const std::string& word) { options_.settings.time_limit = duration_of(word); });
    app.add_flag("--show-output", options_.shows_output, "Print each run's output when it ends");
  }

  void add_poll(CLI::App& app) {
    add(app, "--poll", "SECONDS",
        "Between looks for missing data (default: 1 on this host, and up to 64 elsewhere)",
        [this](const std::string& word) { set_poll(word); });
  }

  void set_poll(const std::string& word) {
    options_.settings.poll = poll_interval_of(word);
    options_.settings.backs_off = false;
  }

  CLI::Option* add_since(CLI::App& app) {
    return add(app, "--since", "DATE|TIME",
               "The first date to run, or the time from which what falls due is run (default for a "
               "new store: the date one lag ago)",
               [this](const std::string& word) {
                 valid(operations::parse_since(word, time::Zone()), word,
                       "a date or a time: write 2027-01-05 or 2027-01-05T09:00Z");
                 options_.since = word;
               });
  }

  void add_plan(CLI::App& app) {
    add(app, "PLAN", "", "A file made by `pwc build`", [this](const std::string& word) {
      options_.plan = word;
    })->required();
  }

  void add_part(CLI::App& app) {
    add(app, "--part", "NAME", "The plan is only this part of its project, whose other jobs stay",
        [this](const std::string& word) { options_.part = word; });
  }

  CLI::Option* add_dates(CLI::App& app) {
    return add(app, "DATES", "", "YYYY-MM-DD or FROM,TO, in the project's zone",
               [this](const std::string& word) { options_.dates = dates_of(word); });
  }

  void add_filter(CLI::App& app) {
    add(app, "--filter", "REGEX", "Only the runs whose ids hold a match",
        [this](const std::string& word) { options_.filter = word; });
  }

  void add_job(CLI::App& app) {
    add(app, "JOB", "", "A run's id, as `status` shows it", [this](const std::string& word) {
      options_.job = word;
    })->required();
    add_date_of_job(app);
  }

  void add_jobs(CLI::App& app) {
    app.add_option("JOB", options_.jobs, "Ids of runs")->type_name("")->required();
    add_date_of_job(app);
  }

  void add_date_of_job(CLI::App& app) {
    add(app, "--date", "DATE", "Which, if several dates have that id (default: the latest)",
        [this](const std::string& word) { options_.dates = dates_of(word); });
  }

  static CLI::Option* add(CLI::App& app, const char* name, const char* type, const char* help,
                          const Reader& read) {
    return app.add_option_function<std::string>(name, read, help)->type_name(type);
  }

  CLI::App app_{"Runs the plans that pwc builds.", "pwc-run"};
  Options options_;
  Command command_ = nullptr;
};

}  // namespace

int dispatch(int argc, char** argv) {
  return RunParser().parse_and_run(argc, argv);
}

}  // namespace pwc::run_cli
