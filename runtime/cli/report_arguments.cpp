// These are the arguments of the commands that show runs.

#include "runtime/cli/parser.h"

namespace pwc::run_cli {

void add_report_commands(Parser& parser) {
  Options& options = parser.options;
  CLI::App& status_app =
      parser.add_command("status", status, "Show the runs of a date, or a grid of several",
                         "pwc-run status 2027-01-01,2027-01-31");
  parser.add_dates(status_app);
  parser.add_format(status_app);

  parser.add_job(parser.add_command("why", why, "Follow a run's wait to its root",
                                    "pwc-run why sh_report_2027-01-05"));

  parser.add_jobs(parser.add_command("upstream", upstream,
                                     "List all that some runs depend on, with its states",
                                     "pwc-run upstream sh_report_2027-01-05"));

  CLI::App& logs_app =
      parser.add_command("logs", logs, "Print a run's output", "pwc-run logs sh_report_2027-01-05");
  parser.add_job(logs_app);
  add_option(logs_app, "--attempt", "N", "Only this attempt's (default: all, oldest first)",
             [&](const std::string& word) { options.attempt = number_of(word, 1); });
  add_option(logs_app, "--step", "PATH", "Only this step's, of a workflow",
             [&](const std::string& word) { options.step = word; });
}

}  // namespace pwc::run_cli
