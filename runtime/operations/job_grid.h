// The grid of a whole store has a row for each job. Its rows seldom change and need the plans,
// while its cells change all the time and mostly do not, so they are two questions.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/time/zone.h"

namespace pwc::operations {

struct GridProject {
  std::string name;

  // The project was deployed from there, unless it comes from a store of format 1.
  std::string path;

  time::Zone zone;
};

struct GridFolder {
  // This is a place in `GridJobs::projects`.
  std::size_t project = 0;

  // The path is relative to the project's root. Jobs that have left have a folder with no path.
  std::optional<std::string> path;

  auto operator<=>(const GridFolder&) const = default;
};

struct GridJob {
  std::string name;

  // This is a place in `GridJobs::folders`.
  std::size_t folder = 0;

  bool is_paused = false;
};

struct GridJobs {
  // The result holds for as long as the store has this edition.
  std::int64_t edition = 0;

  std::vector<GridProject> projects;
  std::vector<GridFolder> folders;

  // A job has the same place in every later edition.
  std::vector<GridJob> jobs;
};

GridJobs grid_jobs(const Context& context);

// A cell counts the runs of one job on one date.
struct GridCell {
  store::RunCounts runs{};

  // So many have missed a deadline, and have still not succeeded.
  std::int64_t late = 0;

  auto operator<=>(const GridCell&) const = default;
};

// So many jobs in a row have the same cell, which is a place in `GridCells::cells`.
struct GridStretch {
  std::size_t jobs = 0;
  std::size_t cell = 0;
};

struct GridColumn {
  time::Day date = 0;

  // They go through `GridJobs::jobs` from the start. The jobs beyond their end have no runs.
  std::vector<GridStretch> stretches;
};

struct GridCells {
  std::int64_t edition = 0;

  // The store's runs lie within these dates, if it has any.
  std::optional<time::DateRange> dates_in_store;

  // Each cell that occurs is here once.
  std::vector<GridCell> cells;
  std::vector<GridColumn> columns;
};

struct GridRequest {
  time::Day days = 14;

  // Without a last date, the grid ends with the store's, or near today if that lies far ahead.
  std::optional<time::Day> last_date;
};

// No other dates are read, and of a run that has finished only its job and state.
GridCells grid_cells(const Context& context, const GridRequest& request);

}  // namespace pwc::operations
