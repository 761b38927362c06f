#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/logs.h"
#include "runtime/operations/run_selection.h"
#include "runtime/operations/run_status.h"
#include "runtime/operations/summary.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::operations {

struct StatusRequest {
  // Here the empty selection has every run.
  RunSelection runs;

  // Only late runs are meant. Unless the selection has states, those that have succeeded are not.
  bool is_only_late = false;

  // An overview has every run or job, however many there are.
  bool is_whole = false;

  // Runs are late by this time, or else by the clock.
  std::optional<store::Time> now;
};

struct RunRow {
  RunStatus status;

  // This is the last attempt's, and is empty if the run has had none.
  std::filesystem::path log;
};

RunRow run_row(StatusReader& reader, const process::JobFiles& files, const store::Record& record);

// The rows come in the order of `for_each_selected`.
void list_runs(const Context& context, const StatusRequest& request, const Visit<RunRow>& visit);

// The same rows come a page at a time. The result is that of `for_each_on_page`.
std::optional<RunPosition> list_page_of_runs(const Context& context, const StatusRequest& request,
                                             const PageRequest& page, const Visit<RunRow>& visit);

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
  // The runs lie within these dates.
  time::DateRange dates;

  // If the dates are only the latest that the store has, this is its first.
  std::optional<time::Day> oldest_date;

  scheduler::Tally tally;

  // One of these three is filled. The runs are listed if they are of one date, or were picked by
  // id, state or lateness. Several dates have a grid. A summary takes the place of a long list or
  // grid of whole dates.
  std::vector<RunStatus> runs;
  Grid grid;
  std::optional<Summary> summary;

  // These are the first few, beside a list or a grid.
  std::vector<FailedRun> failures;

  Pauses pauses;
};

// Unless the request has dates or ids, or leaves out successes, it covers the last two weeks that
// the store has.
Overview overview(const Context& context, const StatusRequest& request);

}  // namespace pwc::operations
