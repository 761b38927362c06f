#include <algorithm>

#include <fmt/format.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/grid.h"
#include "runtime/cli/output.h"
#include "runtime/cli/steps.h"
#include "runtime/cli/subject.h"
#include "runtime/process/json.h"
#include "runtime/scheduler/reasons.h"

namespace pwc::run_cli {
namespace {

// What a run's record cannot say itself: that nothing is going to move it on.
class Annotator {
 public:
  explicit Annotator(store::Store& store) : store_(store) {}

  std::string note_of(const store::Record& record) {
    const store::Progress& progress = record.progress;

    if (progress.state == store::State::Running && !store_.is_alive(progress.owner)) {
      return "its runtime has died; the next start repeats it";
    }
    if (progress.state == store::State::Waiting && !catalog().run_of(record)) {
      return scheduler::describe_orphan(catalog(), record) + ", so nothing will run it";
    }
    return progress.note;
  }

 private:
  scheduler::PlanCatalog& catalog() { return catalog_ ? *catalog_ : catalog_.emplace(store_); }

  store::Store& store_;
  std::optional<scheduler::PlanCatalog> catalog_;
};

process::JsonObjects json_steps(store::Store& store, const store::Record& record) {
  process::JsonObjects list;
  for (const store::StepRecord& step : steps_of(store, record)) {
    list.objects.push_back(process::json_object({{"path", step.path},
                                                 {"state", std::string(store::name_of(step.state))},
                                                 {"attempt", step.attempt},
                                                 {"retries", step.failures},
                                                 {"started", json_time(step.started)},
                                                 {"finished", json_time(step.finished)},
                                                 {"note", json_text(step.note)}}));
  }
  return list;
}

void print_rows(store::Store& store, time::DateRange dates, const process::JobFiles& files) {
  Annotator annotator(store);

  store.for_each(dates, [&](const store::Record& record) {
    const store::Progress& progress = record.progress;

    print_data(process::json_object(
        {{"id", record.id},
         {"state", std::string(store::name_of(progress.state))},
         {"job", record.job},
         {"date", time::format_date(record.date)},
         {"attempts", progress.attempt},
         {"started", json_time(progress.started)},
         {"finished", json_time(progress.finished)},
         {"retry_at", json_time(progress.retry_at)},
         {"note", json_text(annotator.note_of(record))},
         {"command", json_text(progress.command)},
         {"steps", json_steps(store, record)},
         {"host", json_text(progress.host)},
         {"log", json_text(progress.attempt > 0 ? files.log(record).string() : "")}}));
    print_data("\n");
  });
}

void print_list(store::Store& store, const std::vector<store::Record>& records) {
  Annotator annotator(store);
  std::size_t id_width = 0;
  for (const store::Record& record : records) {
    id_width = std::max(id_width, record.id.size());
  }

  for (const store::Record& record : records) {
    const store::Progress& progress = record.progress;
    const bool is_timed =
        progress.started && progress.finished && progress.state != store::State::Waiting;

    std::string line =
        fmt::format("{:<{}}  {:<9}  {:>6}  {}", record.id, id_width, store::name_of(progress.state),
                    is_timed ? format_duration(*progress.finished - *progress.started) : "",
                    annotator.note_of(record));
    line.erase(line.find_last_not_of(' ') + 1);
    print_data(line + "\n" + format_steps(steps_of(store, record), record, "  "));
  }
}

void print_report(store::Store& store, time::DateRange dates, const process::JobFiles& files) {
  constexpr std::size_t max_failures_shown = 5;
  const bool is_one_date = dates.size() == 1;

  scheduler::Tally tally;
  Grid grid;
  std::vector<store::Record> listed;
  std::vector<store::Record> failures;

  store.for_each(dates, [&](const store::Record& record) {
    ++tally[record.progress.state];
    if (is_one_date) {
      listed.push_back(record);
    } else {
      grid.add(record);
    }
    if (store::is_failure(record.progress.state) && failures.size() < max_failures_shown) {
      failures.push_back(record);
    }
  });

  if (is_one_date) {
    print_list(store, listed);
  } else if (tally.total() > 0) {
    print_data(grid.draw());
  }

  for (const store::Record& record : failures) {
    print_data(fmt::format("\n{} {}\n{}{}", record.id, scheduler::describe_state(record.progress),
                           is_one_date ? "" : format_steps(steps_of(store, record), record, "  "),
                           failure_details(record, files)));
  }
  print_data(fmt::format("{}{}\n", tally.total() > 0 ? "\n" : "", format_tally(tally)));
}

// The last two weeks that the store has.
time::DateRange recent_dates(store::Store& store) {
  constexpr time::Day days = 14;
  const time::Day last = store.last_date().value_or(0);
  const time::DateRange recent{store.next_date(last - days + 1).value_or(last), last};

  const time::Day oldest = store.next_date(store::all_dates.first).value_or(last);
  if (oldest < recent.first) {
    print_message(fmt::format("note: these are the latest dates; the store goes back to {}",
                              time::format_date(oldest)));
  }
  return recent;
}

}  // namespace

Exit status(const Options& options) {
  const auto store = open_existing_store(options, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);
  const process::JobFiles files(options.store);

  if (options.format == "jsonl") {
    print_rows(*store, options.dates.value_or(store::all_dates), files);
  } else {
    print_report(*store, options.dates ? *options.dates : recent_dates(*store), files);
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
