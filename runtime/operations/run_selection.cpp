#include "runtime/operations/run_selection.h"

#include <algorithm>
#include <set>
#include <utility>

#include <absl/container/flat_hash_set.h>

#include "runtime/operations/filter.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/times.h"
#include "runtime/support/first_few.h"

namespace pwc::operations {
namespace {

RunPosition position_of(const store::Record& record) {
  return {record.date, record.row};
}

// This takes no longer for a long history.
std::vector<store::Record> unfinished_runs(store::Store& store, time::DateRange dates) {
  std::vector<store::Record> records = store.unfinished(dates.first);

  std::erase_if(records, [&](const store::Record& record) { return record.date > dates.last; });
  std::ranges::sort(records, {}, position_of);
  return records;
}

// All are found before any is visited, so that a wrong id gives nothing but its error.
std::vector<store::Record> named_runs(store::Store& store, const RunSelection& selection) {
  std::vector<store::Record> records;
  std::set<std::string> seen;

  for (const std::string& id : selection.ids) {
    if (seen.insert(id).second) {
      records.push_back(find_run(store, {id, selection.dates.value_or(store::all_dates)}));
    }
  }
  return records;
}

// The reader gives the runs that may fit a selection, a batch at a time, and tells which do.
class SelectionReader {
 public:
  SelectionReader(store::Store& store, const RunSelection& selection,
                  std::optional<RunPosition> after)
      : store_(store),
        selection_(selection),
        dates_(selection.dates.value_or(store::all_dates)),
        filter_(selection.filter),
        jobs_(selection.jobs.begin(), selection.jobs.end()),
        position_(std::max(after.value_or(RunPosition{dates_.first}), RunPosition{dates_.first})) {}

  // The empty batch is the end.
  std::vector<store::Record> next_batch() {
    // A backfill may have left more runs unfinished than one date has.
    if (selection_.ids.empty() && (!selection_.is_of_unfinished_runs() || dates_.size() <= 1)) {
      return next_of_history();
    }
    if (std::exchange(has_given_all_, true)) {
      return {};
    }
    return selection_.ids.empty() ? rest_of_unfinished() : rest_of_named();
  }

  bool fits(const store::Record& record) const {
    return selection_.allows(record.progress.state) &&
           (jobs_.empty() || jobs_.contains(record.job)) && filter_.matches(record.id);
  }

  // So many runs have been read by their dates.
  std::size_t history_read() const { return history_read_; }

 private:
  std::vector<store::Record> rest_of_named() {
    std::vector<store::Record> records = named_runs(store_, selection_);
    const auto last_given = std::ranges::find(records, position_, position_of);

    records.erase(records.begin(), last_given == records.end() ? records.begin() : last_given + 1);
    return records;
  }

  std::vector<store::Record> rest_of_unfinished() {
    std::vector<store::Record> records = unfinished_runs(store_, {position_.date, dates_.last});

    records.erase(records.begin(), std::ranges::upper_bound(records, position_, {}, position_of));
    return records;
  }

  std::vector<store::Record> next_of_history() {
    constexpr std::int64_t batch_size = 1024;

    while (position_.date <= dates_.last) {
      std::vector<store::Record> records =
          store_.runs_after(position_.date, position_.row, batch_size);
      if (!records.empty()) {
        position_ = position_of(records.back());
        history_read_ += records.size();
        return records;
      }
      position_ = {store_.next_date(position_.date + 1).value_or(dates_.last + 1)};
    }
    return {};
  }

  store::Store& store_;
  const RunSelection& selection_;
  time::DateRange dates_;
  Filter filter_;
  absl::flat_hash_set<std::string> jobs_;

  RunPosition position_;
  bool has_given_all_ = false;
  std::size_t history_read_ = 0;
};

}  // namespace

bool RunSelection::allows(store::State state) const {
  return states.empty() || std::ranges::count(states, state) > 0;
}

bool RunSelection::is_of_unfinished_runs() const {
  return !allows(store::State::Succeeded) && !allows(store::State::Skipped) &&
         !allows(store::State::Discarded);
}

void for_each_selected(store::Store& store, const RunSelection& selection,
                       const Visit<store::Record>& visit) {
  SelectionReader reader(store, selection, std::nullopt);

  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (const store::Record& record : batch) {
      if (reader.fits(record)) {
        visit(record);
      }
    }
  }
}

std::optional<RunPosition> for_each_on_page(store::Store& store, const RunSelection& selection,
                                            const PageRequest& page,
                                            const std::function<bool(const store::Record&)>& take) {
  constexpr std::size_t max_read = 100'000;

  SelectionReader reader(store, selection, page.after);
  std::optional<RunPosition> passed;
  std::size_t taken = 0;

  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (const store::Record& record : batch) {
      if (reader.fits(record)) {
        if (taken == page.limit) {
          return passed;
        }
        taken += take(record) ? 1 : 0;
      }
      passed = position_of(record);
    }

    if (reader.history_read() >= max_read) {
      return passed;
    }
  }
  return std::nullopt;
}

std::vector<std::string> terms_of(const RunSelection& selection) {
  std::vector<std::string> terms;

  if (const std::optional<time::DateRange> dates = selection.dates) {
    terms.push_back("dates " + format_range(*dates));
  }
  if (!selection.filter.empty()) {
    terms.push_back("filter " + selection.filter);
  }

  if (!selection.jobs.empty()) {
    terms.push_back("jobs " + support::first_few(selection.jobs));
  }

  if (!selection.states.empty()) {
    std::string& term = terms.emplace_back("state ");
    for (const store::State state : selection.states) {
      term.append(store::name_of(state)).append(",");
    }
    term.pop_back();
  }
  return terms;
}

}  // namespace pwc::operations
