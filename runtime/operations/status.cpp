#include "runtime/operations/status.h"

#include <algorithm>

#include "runtime/operations/lookup.h"

namespace pwc::operations {
namespace {

// It sees one state of the store throughout, and reads the plans only if a run is waiting.
class StatusReader {
 public:
  explicit StatusReader(const Context& context)
      : store_(open_existing_store(context, store::Purpose::Read)),
        reading_(*store_, store::Store::Access::Read) {}

  store::Store& store() { return *store_; }

  RunStatus status_of(const store::Record& record) {
    const store::Progress& progress = record.progress;
    RunStatus status{record, steps_of(*store_, record)};

    if (progress.state == store::State::Running) {
      status.has_lost_runtime = !store_->is_alive(progress.owner);
    } else if (progress.state == store::State::Waiting && !catalog().run_of(record)) {
      status.orphan = orphan_of(catalog(), record);
    }
    return status;
  }

 private:
  scheduler::PlanCatalog& catalog() { return catalog_ ? *catalog_ : catalog_.emplace(*store_); }

  std::unique_ptr<store::Store> store_;
  store::Transaction reading_;
  std::optional<scheduler::PlanCatalog> catalog_;
};

std::ptrdiff_t worry_of(Grid::Cell cell) {
  return cell ? std::ranges::find(states_by_worry, *cell) - states_by_worry.begin() : -1;
}

// The records come by date.
void add_to_grid(Grid& grid, const store::Record& record) {
  if (grid.dates.empty() || grid.dates.back() != record.date) {
    grid.dates.push_back(record.date);
  }

  std::vector<Grid::Cell>& cells = grid.rows[record.job];
  cells.resize(grid.dates.size());
  cells.back() = std::ranges::max(cells.back(), Grid::Cell(record.progress.state), {}, worry_of);
}

Overview of_recent_dates(store::Store& store) {
  constexpr time::Day days = 14;

  const time::Day last = store.last_date().value_or(0);
  const time::Day first = store.next_date(last - days + 1).value_or(last);
  const time::Day oldest = store.next_date(store::all_dates.first).value_or(last);
  return {{first, last}, oldest < first ? std::optional(oldest) : std::nullopt};
}

}  // namespace

void list_runs(const Context& context, time::DateRange dates, const Visit<RunRow>& visit) {
  StatusReader reader(context);
  const process::JobFiles files(context.store);

  reader.store().for_each(dates, [&](const store::Record& record) {
    visit({reader.status_of(record),
           record.progress.attempt > 0 ? files.log(record) : std::filesystem::path()});
  });
}

Overview overview(const Context& context, std::optional<time::DateRange> dates) {
  constexpr std::size_t max_failures = 5;

  StatusReader reader(context);
  const process::JobFiles files(context.store);
  Overview result = dates ? Overview{*dates} : of_recent_dates(reader.store());

  reader.store().for_each(result.dates, [&](const store::Record& record) {
    ++result.tally[record.progress.state];

    if (result.dates.size() == 1) {
      result.runs.push_back(reader.status_of(record));
    } else {
      add_to_grid(result.grid, record);
    }

    if (store::is_failure(record.progress.state) && result.failures.size() < max_failures) {
      result.failures.push_back({reader.status_of(record), failed_command(record, files)});
    }
  });

  for (auto& [job, cells] : result.grid.rows) {
    cells.resize(result.grid.dates.size());
  }
  return result;
}

}  // namespace pwc::operations
