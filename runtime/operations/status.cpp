#include "runtime/operations/status.h"

#include <algorithm>
#include <utility>

#include "runtime/operations/lookup.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

// A longer list or grid does not fit on a screen.
constexpr std::size_t max_rows = 40;

RunSelection selection_of(const StatusRequest& request) {
  RunSelection selection = request.runs;

  if (request.is_only_late && selection.states.empty()) {
    selection.states = unfinished_states;
  }
  return selection;
}

void for_each_asked(StatusReader& reader, const RunSelection& selection, bool is_only_late,
                    const Visit<store::Record>& visit) {
  for_each_selected(reader.store(), selection, [&](const store::Record& record) {
    if (!is_only_late || reader.first_miss(record)) {
      visit(record);
    }
  });
}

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

// The runs are read once, and it is not known until then whether they are too many to show.
class OverviewBuilder {
 public:
  OverviewBuilder(StatusReader& reader, const StatusRequest& request)
      : reader_(reader), request_(request), selection_(selection_of(request)) {
    if (!selection_.dates && selection_.ids.empty() && selection_.allows(store::State::Succeeded)) {
      keep_to_recent_dates();
    }

    const bool is_picked = !selection_.ids.empty() || !selection_.states.empty();
    is_list_ = is_picked || selection_.dates.value_or(store::all_dates).size() == 1;
    may_summarise_ = !is_picked && selection_.filter.empty() && !request.is_whole;
  }

  Overview build(const process::JobFiles& files) {
    for_each_asked(reader_, selection_, request_.is_only_late,
                   [this](const store::Record& record) { add(record); });
    result_.pauses = reader_.pauses();

    if (is_too_long()) {
      result_.grid = {};
      result_.summary = summarise(unfinished_, reader_, files);
    } else {
      fill_in(files);
    }
    return std::move(result_);
  }

 private:
  void keep_to_recent_dates() {
    constexpr time::Day days = 14;
    store::Store& store = reader_.store();

    const time::Day last = store.last_date().value_or(0);
    const time::Day first = store.next_date(last - days + 1).value_or(last);
    const time::Day oldest = store.next_date(store::all_dates.first).value_or(last);

    selection_.dates = {first, last};
    result_.oldest_date = oldest < first ? std::optional(oldest) : std::nullopt;
  }

  bool is_too_long() const {
    return may_summarise_ && std::max(listed_.size(), result_.grid.rows.size()) > max_rows;
  }

  void add(const store::Record& record) {
    time::DateRange& dates = result_.dates;
    dates = dates.size() == 0 ? time::DateRange{record.date, record.date}
                              : time::DateRange{std::min(dates.first, record.date),
                                                std::max(dates.last, record.date)};
    ++result_.tally[record.progress.state];

    if (store::is_failure(record.progress.state) ||
        (may_summarise_ && record.progress.state != store::State::Succeeded)) {
      unfinished_.push_back(record);
    }

    if (is_too_long()) {
      return;
    }
    if (is_list_) {
      listed_.push_back(record);
    } else {
      add_to_grid(result_.grid, record);
    }
  }

  void fill_in(const process::JobFiles& files) {
    constexpr std::size_t max_failures = 5;

    for (const store::Record& record : listed_) {
      result_.runs.push_back(reader_.status_of(record));
    }
    for (auto& [job, cells] : result_.grid.rows) {
      cells.resize(result_.grid.dates.size());
    }

    for (const store::Record& record : unfinished_) {
      if (store::is_failure(record.progress.state) && result_.failures.size() < max_failures) {
        result_.failures.push_back(
            {reader_.status_of(record), failed_command(reader_.store(), record, files)});
      }
    }
  }

  StatusReader& reader_;
  const StatusRequest& request_;
  RunSelection selection_;
  bool is_list_ = false;
  bool may_summarise_ = false;

  std::vector<store::Record> listed_;

  // Unless a summary may be needed, these are only the failures.
  std::vector<store::Record> unfinished_;

  Overview result_;
};

}  // namespace

RunRow run_row(StatusReader& reader, const process::JobFiles& files, const store::Record& record) {
  return {reader.status_of(record),
          record.progress.attempt > 0 ? files.log(record) : std::filesystem::path()};
}

void list_runs(const Context& context, const StatusRequest& request, const Visit<RunRow>& visit) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  StatusReader reader(*store, request.now.value_or(store::wall_time()));
  const process::JobFiles files(context.store);

  for_each_asked(reader, selection_of(request), request.is_only_late,
                 [&](const store::Record& record) { visit(run_row(reader, files, record)); });
}

std::optional<RunPosition> list_page_of_runs(const Context& context, const StatusRequest& request,
                                             const PageRequest& page, const Visit<RunRow>& visit) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  StatusReader reader(*store, request.now.value_or(store::wall_time()));
  const process::JobFiles files(context.store);

  return for_each_on_page(*store, selection_of(request), page, [&](const store::Record& record) {
    const bool is_asked = !request.is_only_late || reader.first_miss(record);
    if (is_asked) {
      visit(run_row(reader, files, record));
    }
    return is_asked;
  });
}

Overview overview(const Context& context, const StatusRequest& request) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  StatusReader reader(*store, request.now.value_or(store::wall_time()));
  return OverviewBuilder(reader, request).build(process::JobFiles(context.store));
}

}  // namespace pwc::operations
