// These are the arguments of the commands that change runs by hand.

#include "runtime/cli/parser.h"

namespace pwc::run_cli {
namespace {

void add_repairs(Parser& parser) {
  Options& options = parser.options;
  CLI::App& rerun_app =
      parser.add_command("rerun", rerun, "Set a run back to waiting, for the next `run` or `tick`",
                         "pwc-run rerun sh_import_2027-01-05 --downstream");
  parser.add_job(rerun_app);
  rerun_app.add_flag("--downstream", options.downstream,
                     "Also all that depends on it, on any date");
  rerun_app.add_flag("--resume", options.resumes, "Go on from the failed step of its workflow");
  rerun_app
      .add_flag_callback(
          "--cleanup", [&] { options.cleanup = workflow::Cleanup::Data; },
          "Delete the action's outputs, and not only their done-flags")
      ->excludes("--resume");
  rerun_app
      .add_flag_callback(
          "--keep-flags", [&] { options.cleanup = workflow::Cleanup::Nothing; },
          "Leave the action's done-flags too")
      ->excludes("--cleanup", "--resume");
  rerun_app.add_flag("--dry-run", options.is_dry_run,
                     "List the runs and what they would remove, and change nothing");

  CLI::App& mark_app = parser.add_command("mark", mark, "Give a run a state",
                                          "pwc-run mark succeeded sh_import_2027-01-05");
  add_option(mark_app, "STATE", "",
             "waiting, succeeded, failed, suspended, timedout, skipped or discarded",
             [&](const std::string& word) { options.state = marked_state_of(word); })
      ->required();
  parser.add_job(mark_app);

  parser.add_jobs(parser.add_command("delete", delete_runs, "Take runs out of the store",
                                     "pwc-run delete sh_import_2027-01-05"));
}

void add_prune(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app =
      parser.add_command("prune", prune, "Remove old logs and the records of old successes",
                         "pwc-run prune --keep-days 90");
  CLI::Option* before =
      add_option(app, "--before", "DATE", "The first date to keep",
                 [&](const std::string& word) { options.pruning.before = date_of(word); });
  add_option(app, "--keep-days", "N", "Keep the last N dates that are over, and later ones",
             [&](const std::string& word) { options.pruning.keep_days = number_of(word, 1); })
      ->excludes(before);
  app.add_flag("--logs-only", options.pruning.logs_only, "Keep every record");
  add_option(app, "--project", "NAME|PLAN", "Only this project (default: each in the store)",
             [&](const std::string& word) { options.pruning.project = word; });
}

}  // namespace

void add_repair_commands(Parser& parser) {
  add_repairs(parser);
  add_prune(parser);
}

}  // namespace pwc::run_cli
