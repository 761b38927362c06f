// A selection names some of the runs that a store has. Every operation on several runs takes one.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"

namespace pwc::operations {

// A run in one of these states may yet be late, and is found without reading the history.
inline const std::vector unfinished_states{store::State::Waiting, store::State::Running,
                                           store::State::Failed, store::State::Suspended,
                                           store::State::TimedOut};

// A run is selected if it fits each of the parts that are set.
struct RunSelection {
  // Each id has to be in the store. If several of the dates have it, the latest is meant.
  std::vector<std::string> ids;

  std::optional<time::DateRange> dates;

  // A run's id holds a match of this.
  std::string filter;

  std::vector<store::State> states;

  // A run's job has one of these names.
  std::vector<std::string> jobs;

  bool is_empty() const {
    return ids.empty() && !dates && filter.empty() && states.empty() && jobs.empty();
  }

  bool allows(store::State state) const;

  // Such runs are found without reading the history.
  bool is_of_unfinished_runs() const;
};

// Runs that are named come in that order, each once. Others come by date, and then in the order of
// registration. The empty selection has every run.
void for_each_selected(store::Store& store, const RunSelection& selection,
                       const Visit<store::Record>& visit);

// A run keeps its position for as long as it is in the store.
struct RunPosition {
  time::Day date = 0;
  store::RowId row = store::RowId::None;

  auto operator<=>(const RunPosition&) const = default;
};

struct PageRequest {
  // The first page has no position to begin after.
  std::optional<RunPosition> after;
  std::size_t limit = 1000;
};

// This visits one page of `for_each_selected`, and gives the position after which the next begins.
// The visitor says whether it counts the run towards the limit. Only so many runs are read for one
// page, so a page may be short or empty although it is not the last.
std::optional<RunPosition> for_each_on_page(store::Store& store, const RunSelection& selection,
                                            const PageRequest& page,
                                            const std::function<bool(const store::Record&)>& take);

// A term is like "dates 2027-01-05" or "state failed,timedout". The ids are left out.
std::vector<std::string> terms_of(const RunSelection& selection);

}  // namespace pwc::operations
