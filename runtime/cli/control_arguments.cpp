// These are the arguments of the commands that hold work back, or let it go.

#include "runtime/cli/parser.h"

namespace pwc::run_cli {
namespace {

void add_stop(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app = parser.add_command("stop", stop, "Stop runs on any host, and let them fail",
                                     "pwc-run stop sh_import_2027-01-05");
  parser.add_runs(app);

  add_option(app, "--wait", "SECONDS", "How long to wait for them to end (default 15)",
             [&](const std::string& word) { options.stop.patience = duration_of(word); });
  parser.add_dry_run(app, "List the runs, and stop none");
  parser.add_format(app);
}

void add_job_pattern(Parser& parser, CLI::App& app) {
  add_option(app, "REGEX", "", "The jobs whose names hold a match", [&](const std::string& word) {
    parser.options.filter = word;
  })->required();

  parser.add_dry_run(app, "List the jobs, and change nothing");
  parser.add_format(app);
}

void add_provide(Parser& parser) {
  operations::ProvideRequest& request = parser.options.provide;
  CLI::App& app = parser.add_command("provide", provide, "Say that an awaited product is there",
                                     "pwc-run provide billing_export_2027-01-05");

  add_option(app, "PRODUCT", "", "Its name, as its consumers write it",
             [&](const std::string& word) { request.product = word; })
      ->required();
  add_option(app, "--project", "NAME|PLAN", "Only for this project (default: each that awaits it)",
             [&](const std::string& word) { request.project = word; });
  app.add_flag("--undo", request.undoes, "Take it back, so that its consumers wait again");
}

}  // namespace

void add_control_commands(Parser& parser) {
  add_stop(parser);
  add_job_pattern(parser, parser.add_command("pause", pause_jobs, "Let no run of some jobs start",
                                             "pwc-run pause '^sh_import_'"));
  add_job_pattern(parser, parser.add_command("resume", resume_jobs, "Let paused jobs go on",
                                             "pwc-run resume '^sh_import_'"));
  add_provide(parser);
}

}  // namespace pwc::run_cli
