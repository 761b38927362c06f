// These are the arguments of the commands that change runs by hand.

#include "runtime/cli/parser.h"

namespace pwc::run_cli {
namespace {

void add_rerun(Parser& parser) {
  operations::RerunRequest& request = parser.options.rerun;
  CLI::App& app =
      parser.add_command("rerun", rerun, "Set runs back to waiting, for the next `run` or `tick`",
                         "pwc-run rerun --dates 2027-01-01,2027-01-31 --state failed");
  parser.add_runs(app);

  add_option(app, "--changed", "OLD_PLAN",
             "Only those whose commands were others in that plan, and all that follows them on "
             "these dates",
             [&](const std::string& word) {
               if (word.empty()) {
                 throw CLI::ValidationError("--changed names no plan");
               }
               request.old_plan = word;
             });
  app.add_flag("--outdated", request.only_outdated,
               "The same with no old plan: those whose last attempts had other commands")
      ->excludes("--changed");
  app.add_flag("--downstream", request.downstream, "Also all that depends on them, on any date");

  app.add_flag("--resume", request.resumes, "Go on from the failed steps of their workflows")
      ->excludes("--changed", "--outdated");
  app.add_flag_callback(
         "--cleanup", [&] { request.cleanup = workflow::Cleanup::Data; },
         "Delete the actions' outputs, and not only their done-flags")
      ->excludes("--resume");
  app.add_flag_callback(
         "--keep-flags", [&] { request.cleanup = workflow::Cleanup::Nothing; },
         "Leave the actions' done-flags too")
      ->excludes("--cleanup", "--resume");

  parser.add_dry_run(app, "List the runs and what they would remove, and change nothing");
  parser.add_format(app);
}

void add_mark(Parser& parser) {
  operations::MarkRequest& request = parser.options.mark;
  CLI::App& app = parser.add_command("mark", mark, "Give runs a state",
                                     "pwc-run mark succeeded sh_import_2027-01-05");
  add_option(app, "STATE", "",
             "waiting, succeeded, failed, suspended, timedout, skipped or discarded",
             [&](const std::string& word) { request.state = marked_state_of(word); })
      ->required();

  parser.add_runs(app);
  parser.add_dry_run(app, "List the runs, and change nothing");
  parser.add_format(app);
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
  add_rerun(parser);
  add_mark(parser);
  parser.add_jobs(parser.add_command("delete", delete_runs, "Take runs out of the store",
                                     "pwc-run delete sh_import_2027-01-05"));
  add_prune(parser);
}

}  // namespace pwc::run_cli
