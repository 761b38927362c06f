#include "runtime/operations/simulate.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/table.h"
#include "runtime/report/json_values.h"
#include "runtime/report/wording.h"
#include "runtime/support/first_few.h"

namespace pwc::run_cli {
namespace {

std::string simulated_note(const operations::SimulatedRun& run) {
  return run.need ? report::describe(*run.need) : run.note;
}

void print_simulated_row(const operations::SimulatedRun& run, bool has_timings) {
  report::Json row(report::Json::object_t{{"id", run.id},
                                          {"state", store::name_of(run.state)},
                                          {"job", run.job},
                                          {"date", time::format_date(run.date)},
                                          {"started", report::json_time(run.started)},
                                          {"finished", report::json_time(run.finished)},
                                          {"note", report::json_text(simulated_note(run))}});

  if (has_timings) {
    row["expected_finish"] = report::json_time(run.expected_finish);
    row["deadline"] = report::json_time(run.deadline);
    row["late"] = run.is_late ? report::Json(*run.is_late) : report::Json();
  }
  print_row(row);
}

void print_simulated_list(const std::vector<operations::SimulatedRun>& runs) {
  Table table;
  for (const operations::SimulatedRun& run : runs) {
    table.add({run.id, fmt::format("{:<9}", store::name_of(run.state)), simulated_note(run)});
  }
  print_data(table.text());
}

void print_length(const operations::SimulatedTimes& times, std::size_t slots) {
  if (!times.length) {
    print_message("nothing is known of how long they take: none of their jobs has been timed");
    return;
  }

  const std::vector<std::string>& untimed = times.untimed_jobs;
  print_message(fmt::format("with {}, they take {}{}", counted(std::int64_t(slots), "slot"),
                            untimed.empty() ? "" : "at least ",
                            report::format_duration(*times.length)));
  if (!untimed.empty()) {
    print_message("note: never timed, and taken to need no time: " + support::first_few(untimed));
  }
}

void print_missed_deadlines(const std::vector<operations::SimulatedRun>& runs,
                            const time::Zone& zone) {
  constexpr std::size_t max_listed = 10;

  std::int64_t all = 0;
  std::int64_t unknown = 0;
  std::vector<const operations::SimulatedRun*> late;

  for (const operations::SimulatedRun& run : runs) {
    all += run.deadline ? 1 : 0;
    unknown += run.is_late ? 0 : 1;
    if (run.is_late == true) {
      late.push_back(&run);
    }
  }
  if (all == 0) {
    return;
  }

  print_message(fmt::format("run as they fall due, they miss {} of {}{}", late.size(),
                            counted(all, "deadline"),
                            unknown == 0 ? "" : fmt::format(", with {} in doubt", unknown)));

  std::ranges::stable_sort(late, {}, &operations::SimulatedRun::deadline);
  for (std::size_t index = 0; index < std::min(late.size(), max_listed); ++index) {
    const operations::SimulatedRun& run = *late[index];
    const store::Time deadline = run.deadline.value_or(store::Time());
    print_message(fmt::format(
        "  {} misses {}{}", run.id, scheduler::format_time(deadline, zone),
        run.expected_finish ? " by " + report::format_duration(*run.expected_finish - deadline)
                            : ""));
  }
  if (late.size() > max_listed) {
    print_message(fmt::format("  and {} more", late.size() - max_listed));
  }
}

}  // namespace

Exit simulate(const Options& options) {
  const auto [runs, tally, times] =
      operations::simulate(options.selection(), options.settings.slots, options.timings);

  if (options.is_jsonl()) {
    for (const operations::SimulatedRun& run : runs) {
      print_simulated_row(run, times.has_value());
    }
  } else {
    print_simulated_list(runs);
  }

  const std::int64_t stalled = tally.total() - tally[store::State::Succeeded];
  print_message(stalled == 0 ? fmt::format("every run would start; {}", report::format_tally(tally))
                             : fmt::format("{} would never start; {}", counted(stalled, "run"),
                                           report::format_tally(tally)));

  if (times) {
    print_length(*times, options.settings.slots);
    print_missed_deadlines(runs, times->zone);
  }
  return stalled == 0 ? Exit::Fine : Exit::NotSucceeded;
}

}  // namespace pwc::run_cli
