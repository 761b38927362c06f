#include "runtime/operations/job_grid.h"

#include <algorithm>
#include <map>
#include <string_view>

#include <absl/container/flat_hash_map.h>

#include "runtime/operations/lookup.h"
#include "runtime/operations/run_selection.h"
#include "runtime/operations/run_status.h"
#include "runtime/scheduler/plan_version.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

// Each value has a place in the list, in the order in which it was first seen.
template <class Value>
class DistinctValues {
 public:
  explicit DistinctValues(std::vector<Value>& list) : list_(list) {}

  std::size_t place_of(const Value& value) {
    const auto [entry, is_new] = places_.try_emplace(value, list_.size());
    if (is_new) {
      list_.push_back(value);
    }
    return entry->second;
  }

 private:
  std::vector<Value>& list_;
  std::map<Value, std::size_t> places_;
};

// This is what the rows need of a plan.
struct PlanOutline {
  time::Zone zone;
  absl::flat_hash_map<std::string, std::string> folders_by_job;
};

PlanOutline outline_of(const plan::Plan& plan) {
  PlanOutline outline{plan.zone};
  outline.folders_by_job.reserve(plan.jobs.size());

  for (const plan::Job& job : plan.jobs) {
    const std::string& file = plan.expressions.strings[job.file];
    const std::size_t slash = file.rfind('/');
    outline.folders_by_job.try_emplace(plan.expressions.strings[job.name],
                                       file.substr(0, slash == std::string::npos ? 0 : slash));
  }
  return outline;
}

time::DateRange dates_to_show(store::Store& store, const GridRequest& request, store::Time now) {
  const time::Day today = time::Zone().day_at(store::to_instant(now));
  time::Day last = request.last_date.value_or(store.last_date().value_or(today));

  // In no zone is it later than tomorrow's date in UTC.
  const time::Day tomorrow = today + 1;
  if (!request.last_date && last > tomorrow &&
      store.next_date(tomorrow - request.days + 1) <= tomorrow) {
    last = tomorrow;
  }
  return {last - request.days + 1, last};
}

// The result has, for each date, the place of each late run's job.
std::map<time::Day, std::vector<std::size_t>> late_jobs(StatusReader& reader,
                                                        time::DateRange dates) {
  absl::flat_hash_map<std::string_view, std::size_t> places;
  std::map<time::Day, std::vector<std::size_t>> late;

  const RunSelection unfinished{.dates = dates, .states = unfinished_states};
  for_each_selected(reader.store(), unfinished, [&](const store::Record& run) {
    if (!reader.first_miss(run)) {
      return;
    }

    if (places.empty()) {
      for (const store::JobRecord& job : reader.catalog().job_table().jobs()) {
        places.emplace(job.name, places.size());
      }
    }
    late[run.date].push_back(places.at(run.job));
  });
  return late;
}

std::vector<GridStretch> stretches_of(const std::vector<GridCell>& column,
                                      DistinctValues<GridCell>& cells) {
  std::vector<GridStretch> stretches;

  for (std::size_t job = 0; job < column.size(); ++job) {
    if (job == 0 || column[job] != column[job - 1]) {
      stretches.push_back({0, cells.place_of(column[job])});
    }
    ++stretches.back().jobs;
  }
  return stretches;
}

}  // namespace

GridJobs grid_jobs(const Context& context) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  std::map<store::PlanId, PlanOutline> outlines;
  const auto outline = [&](store::PlanId plan) -> PlanOutline& {
    if (!outlines.contains(plan)) {
      outlines.emplace(plan, outline_of(*scheduler::shared_stored_plan(*store, plan)));
    }
    return outlines.at(plan);
  };

  GridJobs result{store->edition()};
  std::map<store::ProjectId, std::size_t> projects;
  for (const store::ProjectRecord& project : store->projects()) {
    projects.emplace(project.id, result.projects.size());
    result.projects.push_back({project.name, project.source.path, outline(project.plan).zone});
  }

  // Each job that has left may have a plan of its own, and reading those would take too long.
  DistinctValues<GridFolder> folders(result.folders);
  for (store::JobRecord& job : store->jobs()) {
    GridFolder folder{projects.at(job.project)};
    if (!job.has_left()) {
      folder.path = outline(job.plan).folders_by_job[job.name];
    }
    result.jobs.push_back({std::move(job.name), folders.place_of(folder), job.is_paused});
  }
  return result;
}

GridCells grid_cells(const Context& context, const GridRequest& request) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  GridCells result{store->edition()};
  if (const std::optional<time::Day> last = store->last_date()) {
    result.dates_in_store = {store->next_date(store::all_dates.first).value_or(*last), *last};
  }

  StatusReader reader(*store, store::wall_time());
  const time::DateRange dates = dates_to_show(*store, request, reader.now());
  std::map<time::Day, std::vector<std::size_t>> late = late_jobs(reader, dates);

  DistinctValues<GridCell> cells(result.cells);
  std::vector<GridCell> column;
  time::Day date = dates.first;

  const auto end_columns_before = [&](time::Day end) {
    for (; date < end; ++date) {
      for (const std::size_t job : late[date]) {
        ++column.at(job).late;
      }
      result.columns.push_back({date, stretches_of(column, cells)});
      column.clear();
    }
  };

  store->for_each_state(dates, [&](const store::RunState& run) {
    end_columns_before(run.date);
    column.resize(std::max(column.size(), run.job + 1));
    ++column[run.job].runs[static_cast<std::size_t>(run.state)];
  });
  end_columns_before(dates.last + 1);
  return result;
}

}  // namespace pwc::operations
