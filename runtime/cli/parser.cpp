#include "runtime/cli/parser.h"

#include <algorithm>
#include <thread>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>

#include "runtime/cli/errors.h"
#include "runtime/cli/output.h"
#include "runtime/operations/error.h"
#include "runtime/operations/times.h"
#include "runtime/options/store_options.h"
#include "runtime/scheduler/refusal.h"
#include "runtime/support/shell_words.h"
#include "runtime/terminal/command_line.h"

namespace pwc::run_cli {
namespace {

void add_states(const std::string& word, std::vector<store::State>& states) {
  for (const std::string& name : std::vector<std::string>(absl::StrSplit(word, ','))) {
    states.push_back(valid(
        store::parse_state(name), name,
        "one of waiting, running, succeeded, failed, suspended, timedout, skipped and discarded"));
  }
}

}  // namespace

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

store::State marked_state_of(const std::string& word) {
  // Only a runtime can say that a run is running.
  const bool is_running = word == store::name_of(store::State::Running);
  return valid(store::parse_state(is_running ? "" : word), word,
               "one of waiting, succeeded, failed, suspended, timedout, skipped and discarded");
}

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

CLI::Option* add_option(CLI::App& app, const char* name, const char* type, const char* help,
                        const Reader& read) {
  return app.add_option_function<std::string>(name, read, help)->type_name(type);
}

Parser::Parser() {
  options.settings.slots = std::max(2U, std::thread::hardware_concurrency());

  app_.require_subcommand(0, 1);
  app_.get_formatter()->column_width(28);
  add_common_options(app_);
}

int Parser::parse_and_run(int argc, char** argv) {
  app_.footer(
      "`pwc-run COMMAND --help` describes a command. `pwc build` makes a plan.\n"
      "Exit status: 0 fine, 1 jobs not succeeded, 2 wrong usage or could not run.");

  return terminal::parse_and_run(app_, argc, argv,
                                 [this] { return static_cast<int>(run_command()); });
}

// Dates that have no runs are worth a message, but nothing has gone wrong.
Exit Parser::run_command() {
  try {
    settle_store();
    return command_(options);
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

void Parser::settle_store() {
  const std::string& command = app_.get_subcommands().front()->get_name();
  options.context.store = pwc::options::choose_store(store_words_, command);
  options.context.mounts = store_words_.mounts;

  if (!store_words_.config.empty()) {
    options.store_option = " -c " + support::shell_word(store_words_.config.string());
  }
  if (store_words_.store) {
    options.store_option += store::store_option(*store_words_.store);
  }
}

void Parser::add_common_options(CLI::App& app) {
  app.set_version_flag("--version", "pwc-run " PWC_VERSION, "Print the version and exit");
  pwc::options::add_store_options(app, store_words_);
}

CLI::App& Parser::add_command(const char* name, Command command, const char* summary,
                              const char* example) {
  CLI::App& app = *app_.add_subcommand(name, summary);
  app.footer(std::string("Example: ") + example);
  app.callback([this, command] { command_ = command; });
  add_common_options(app);
  return app;
}

void Parser::add_format(CLI::App& app) {
  add_option(app, "--format", "text|jsonl", "(default text)", [this](const std::string& word) {
    const bool is_known = word == "text" || word == "jsonl";
    options.format = valid(is_known ? std::optional(word) : std::nullopt, word, "text or jsonl");
  });
}

void Parser::add_slots(CLI::App& app) {
  add_option(app, "-j,--jobs", "N", "Runs at once (default: the processors, and 2 at least)",
             [this](const std::string& word) { options.settings.slots = number_of(word, 1); });
}

void Parser::add_running_options(CLI::App& app) {
  add_slots(app);
  add_option(app, "--time-limit", "SECONDS", "For each run that the project sets no limit for",
             [this](const std::string& word) { options.settings.time_limit = duration_of(word); });
  app.add_flag("--show-output", options.shows_output, "Print each run's output when it ends");
}

void Parser::add_poll(CLI::App& app) {
  add_option(app, "--poll", "SECONDS",
             "Between looks for missing data (default: 1 on this host, and up to 64 elsewhere)",
             [this](const std::string& word) { set_poll(word); });
}

void Parser::set_poll(const std::string& word) {
  options.settings.poll = std::max(duration_of(word), store::Duration(10));
  options.settings.backs_off = false;
}

CLI::Option* Parser::add_since(CLI::App& app) {
  return add_option(
      app, "--since", "DATE|TIME",
      "The first date to run, or the time from which what falls due is run (default for a "
      "new store: the date one lag ago)",
      [this](const std::string& word) {
        valid(operations::parse_since(word, time::Zone()), word,
              "a date or a time: write 2027-01-05 or 2027-01-05T09:00Z");
        options.since = word;
      });
}

void Parser::add_plan(CLI::App& app) {
  add_option(app, "PLAN", "", "A file made by `pwc build`", [this](const std::string& word) {
    options.plan = word;
  })->required();
}

void Parser::add_part(CLI::App& app) {
  add_option(app, "--part", "NAME",
             "The plan is only this part of its project, whose other jobs stay",
             [this](const std::string& word) { options.part = word; });
}

CLI::Option* Parser::add_dates(CLI::App& app) {
  return add_option(app, "DATES", "", "YYYY-MM-DD or FROM,TO, in the project's zone",
                    [this](const std::string& word) { options.dates = dates_of(word); });
}

void Parser::add_filter(CLI::App& app) {
  add_option(app, "--filter", "REGEX", "Only the runs whose ids hold a match",
             [this](const std::string& word) { options.filter = word; });
}

void Parser::add_job_names(CLI::App& app) {
  add_option(app, "--of-job", "NAME", "The runs of the job with this name; repeatable",
             [this](const std::string& word) { options.job_names.push_back(word); })
      ->trigger_on_parse();
}

void Parser::add_job(CLI::App& app) {
  add_option(app, "JOB", "", "A run's id, as `status` shows it", [this](const std::string& word) {
    options.job = word;
  })->required();
  add_date_of_job(app);
}

void Parser::add_jobs(CLI::App& app) {
  app.add_option("JOB", options.jobs, "Ids of runs")->type_name("")->required();
  add_date_of_job(app);
}

void Parser::add_runs(CLI::App& app) {
  app.add_option("JOB", options.jobs, "Ids of runs; or select by --dates, --filter and --state")
      ->type_name("");

  add_option(
      app, "--dates,--date", "DATES",
      "The runs of YYYY-MM-DD or FROM,TO; for an id, which of its dates (default: the latest)",
      [this](const std::string& word) { options.dates = dates_of(word); });

  // A variable that is not set must not widen the selection.
  add_option(app, "--filter", "REGEX", "The runs whose ids hold a match",
             [this](const std::string& word) {
               if (word.empty()) {
                 throw CLI::ValidationError("--filter is empty; `.` matches every id");
               }
               options.filter = word;
             });

  add_option(app, "--state", "STATE,...", "The runs in one of these states; repeatable",
             [this](const std::string& word) { add_states(word, options.states); })
      ->trigger_on_parse();
  add_job_names(app);
}

void Parser::add_dry_run(CLI::App& app, const char* help) {
  app.add_flag("--dry-run", options.is_dry_run, help);
}

void Parser::add_date_of_job(CLI::App& app) {
  add_option(app, "--date", "DATE", "Which, if several dates have that id (default: the latest)",
             [this](const std::string& word) { options.dates = dates_of(word); });
}

}  // namespace pwc::run_cli
