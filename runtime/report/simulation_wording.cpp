#include "runtime/report/simulation_wording.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/report/json_values.h"
#include "runtime/report/wording.h"
#include "runtime/support/first_few.h"
#include "runtime/support/prose.h"

namespace pwc::report {
namespace {

void tell_length(std::vector<std::string>& lines, const operations::SimulatedTimes& times,
                 std::size_t slots) {
  if (!times.length) {
    lines.emplace_back("nothing is known of how long they take: none of their jobs has been timed");
    return;
  }

  const std::vector<std::string>& untimed = times.untimed_jobs;
  lines.push_back(fmt::format("with {}, they take {}{}",
                              support::counted(std::int64_t(slots), "slot"),
                              untimed.empty() ? "" : "at least ", format_duration(*times.length)));
  if (!untimed.empty()) {
    lines.push_back("note: never timed, and taken to need no time: " + support::first_few(untimed));
  }
}

void tell_missed_deadlines(std::vector<std::string>& lines,
                           const std::vector<operations::SimulatedRun>& runs,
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

  lines.push_back(fmt::format("run as they fall due, they miss {} of {}{}", late.size(),
                              support::counted(all, "deadline"),
                              unknown == 0 ? "" : fmt::format(", with {} in doubt", unknown)));

  std::ranges::stable_sort(late, {}, &operations::SimulatedRun::deadline);
  for (std::size_t index = 0; index < std::min(late.size(), max_listed); ++index) {
    const operations::SimulatedRun& run = *late[index];
    const store::Time deadline = run.deadline.value_or(store::Time());
    lines.push_back(fmt::format(
        "  {} misses {}{}", run.id, scheduler::format_time(deadline, zone),
        run.expected_finish ? " by " + format_duration(*run.expected_finish - deadline) : ""));
  }
  if (late.size() > max_listed) {
    lines.push_back(fmt::format("  and {} more", late.size() - max_listed));
  }
}

}  // namespace

std::string simulated_note(const operations::SimulatedRun& run) {
  return run.need ? describe(*run.need) : run.note;
}

Json simulated_row(const operations::SimulatedRun& run, bool has_timings) {
  Json row(Json::object_t{{"id", run.id},
                          {"state", store::name_of(run.state)},
                          {"job", run.job},
                          {"date", time::format_date(run.date)},
                          {"started", json_time(run.started)},
                          {"finished", json_time(run.finished)},
                          {"note", json_text(simulated_note(run))}});

  if (has_timings) {
    row["expected_finish"] = json_time(run.expected_finish);
    row["deadline"] = json_time(run.deadline);
    row["late"] = run.is_late ? Json(*run.is_late) : Json();
  }
  return row;
}

std::vector<std::string> describe_simulation(const operations::Simulated& simulated,
                                             std::size_t slots) {
  const auto& [runs, tally, times] = simulated;
  const std::int64_t stalled = tally.total() - tally[store::State::Succeeded];

  std::vector<std::string> lines{
      stalled == 0 ? fmt::format("every run would start; {}", format_tally(tally))
                   : fmt::format("{} would never start; {}", support::counted(stalled, "run"),
                                 format_tally(tally))};
  if (times) {
    tell_length(lines, *times, slots);
    tell_missed_deadlines(lines, runs, times->zone);
  }
  return lines;
}

}  // namespace pwc::report
