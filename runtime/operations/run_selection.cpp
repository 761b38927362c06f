#include "runtime/operations/run_selection.h"

#include <algorithm>
#include <set>
#include <utility>

#include "runtime/operations/filter.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/times.h"

namespace pwc::operations {
namespace {

// This takes no longer for a long history.
std::vector<store::Record> unfinished_runs(store::Store& store) {
  std::vector<store::Record> records = store.unfinished(store::all_dates.first);

  std::ranges::sort(records, {},
                    [](const store::Record& record) { return std::pair(record.date, record.row); });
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
  const Filter filter(selection.filter);
  const auto visit_if_fit = [&](const store::Record& record) {
    if (selection.allows(record.progress.state) && filter.matches(record.id)) {
      visit(record);
    }
  };

  if (!selection.ids.empty()) {
    std::ranges::for_each(named_runs(store, selection), visit_if_fit);
  } else if (!selection.dates && selection.is_of_unfinished_runs()) {
    std::ranges::for_each(unfinished_runs(store), visit_if_fit);
  } else {
    store.for_each(selection.dates.value_or(store::all_dates), visit_if_fit);
  }
}

std::vector<std::string> terms_of(const RunSelection& selection) {
  std::vector<std::string> terms;

  if (const std::optional<time::DateRange> dates = selection.dates) {
    terms.push_back("dates " + format_range(*dates));
  }
  if (!selection.filter.empty()) {
    terms.push_back("filter " + selection.filter);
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
