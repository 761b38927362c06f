// These are the arguments of the commands that show runs.

#include <utility>

#include "runtime/cli/parser.h"

namespace pwc::run_cli {
namespace {

// Dates may stand where ids do. A mistyped date is taken for one too, so that the error fits.
void take_dates_from_ids(Options& options) {
  const auto is_dates = [](const std::string& word) {
    return word.find_first_not_of("0123456789-,/") == std::string::npos;
  };

  for (const std::string& word : options.jobs) {
    if (is_dates(word) && std::exchange(options.dates, dates_of(word))) {
      throw CLI::ValidationError("dates are given twice; write a range as FROM,TO");
    }
  }
  std::erase_if(options.jobs, is_dates);
}

void add_status(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app =
      parser.add_command("status", status, "Show the runs of a date, or a grid of several",
                         "pwc-run status 2027-01-01,2027-01-31 --state failed");
  parser.add_runs(app);
  app.get_option("JOB")->description("Ids of runs, or DATES (default: the last two weeks)");
  app.parse_complete_callback([&] { take_dates_from_ids(options); });

  app.add_flag("--late", options.status.is_only_late,
               "Only the runs that have missed a deadline, and have yet to succeed");
  app.add_flag("--all", options.status.is_whole, "Every run or job, in place of a summary of many");
  parser.add_format(app);
}

void add_logs(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app = parser.add_command("logs", logs, "Print a run's output",
                                     "pwc-run logs sh_report_2027-01-05 --follow");
  parser.add_job(app);

  app.add_flag("-f,--follow", options.follows, "Go on printing until the run is over");
  add_option(app, "--attempt", "N", "Only this attempt's (default: all, oldest first)",
             [&](const std::string& word) { options.logs.attempt = number_of(word, 1); });
  add_option(app, "--step", "PATH", "Only this step's, of a workflow",
             [&](const std::string& word) { options.logs.step = word; });
}

void add_job_or_run(Parser& parser, CLI::App& app) {
  add_option(app, "JOB", "", "A job's name, or a run's id", [&](const std::string& word) {
    parser.options.job = word;
  })->required();
}

void add_dates_option(Parser& parser, CLI::App& app) {
  add_option(app, "--dates,--date", "DATES", "Only the runs of YYYY-MM-DD or FROM,TO",
             [&](const std::string& word) { parser.options.dates = dates_of(word); });
}

void add_history(Parser& parser) {
  CLI::App& app = parser.add_command("history", history,
                                     "List the attempts of a job or run, and what was done to it",
                                     "pwc-run history sh_report");
  add_job_or_run(parser, app);
  add_dates_option(parser, app);
  parser.add_format(app);
}

void add_next(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app = parser.add_command("next", next_runs, "List the next runs of a job",
                                     "pwc-run next sh_report -n 10");
  add_job_or_run(parser, app);

  add_option(app, "-n,--count", "N", "So many (default 5)", [&](const std::string& word) {
    constexpr std::size_t max_count = 100'000;

    options.next.count = number_of(word, 1);
    if (options.next.count > max_count) {
      throw CLI::ValidationError(fmt::format("--count is {} at most", max_count));
    }
  });
  add_option(app, "--now", "TIME", "Set the clock, in ISO 8601",
             [&](const std::string& word) { options.next.now = word; });
  parser.add_format(app);
}

void add_audit(Parser& parser) {
  CLI::App& app = parser.add_command("audit", audit, "List who changed what by hand, and when",
                                     "pwc-run audit --filter report");
  add_dates_option(parser, app);
  add_option(app, "--filter", "REGEX", "Only the runs, jobs and products whose names hold a match",
             [&](const std::string& word) { parser.options.filter = word; });
  parser.add_format(app);
}

}  // namespace

void add_report_commands(Parser& parser) {
  add_status(parser);

  parser.add_job(parser.add_command("why", why, "Follow a run's wait to its root",
                                    "pwc-run why sh_report_2027-01-05"));
  parser.add_jobs(parser.add_command("upstream", upstream,
                                     "List all that some runs depend on, with its states",
                                     "pwc-run upstream sh_report_2027-01-05"));

  add_logs(parser);
  add_history(parser);
  add_next(parser);
  add_audit(parser);
}

}  // namespace pwc::run_cli
