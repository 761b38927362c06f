#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/logs.h"
#include "runtime/operations/reasons.h"
#include "runtime/operations/steps.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::operations {

struct RunStatus {
  store::Record record;
  std::vector<Step> steps;

  // These say what the record cannot: that nothing is going to move the run on.
  bool has_lost_runtime = false;
  std::optional<Orphan> orphan;
};

struct RunRow {
  RunStatus status;

  // This is the last attempt's, and is empty if the run has had none.
  std::filesystem::path log;
};

// The rows come by date, and then in the order of registration.
void list_runs(const Context& context, time::DateRange dates, const Visit<RunRow>& visit);

// A grid has jobs by dates.
struct Grid {
  // If a job has several runs on a date, its cell has the state of the most worrying.
  using Cell = std::optional<store::State>;

  // Only the dates that have a run are here, so a long gap takes no room.
  std::vector<time::Day> dates;

  // Each job has a cell for each date.
  std::map<std::string, std::vector<Cell>> rows;
};

// The least worrying state comes first.
inline constexpr std::array states_by_worry{store::State::Skipped,   store::State::Succeeded,
                                            store::State::Discarded, store::State::Suspended,
                                            store::State::Waiting,   store::State::Running,
                                            store::State::TimedOut,  store::State::Failed};

struct FailedRun {
  RunStatus status;
  std::optional<FailedCommand> command;
};

struct Overview {
  time::DateRange dates;

  // If the dates are only the latest that the store has, this is its first.
  std::optional<time::Day> oldest_date;

  scheduler::Tally tally;

  // One date has its runs listed, and several dates have a grid.
  std::vector<RunStatus> runs;
  Grid grid;

  // These are the first few.
  std::vector<FailedRun> failures;
};

// Without dates, it covers the last two weeks that the store has.
Overview overview(const Context& context, std::optional<time::DateRange> dates);

}  // namespace pwc::operations
