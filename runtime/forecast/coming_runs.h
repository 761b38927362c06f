// These say which runs are going to be registered: by a project's ticks, or by whoever has been
// registering its dates one after another.

#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/forecast/forecast.h"
#include "runtime/scheduler/history.h"
#include "runtime/scheduler/plan_catalog.h"

namespace pwc::forecast {

class ComingRuns {
 public:
  // The store is in the transaction in which the catalog was read.
  ComingRuns(store::Store& store, scheduler::PlanCatalog& catalog, const Request& request);

  // These are the coming runs that the request covers, and those that compete with them.
  std::vector<plan::Run> list();

  // The run is not registered, and one that is covered needs it.
  bool contains(const plan::Run& run);

 private:
  // A project has registered what it is going to of the dates before this, and of the runs that
  // were due at its last tick.
  struct Position {
    time::Day next = 0;
    std::optional<Time> last_tick;
    bool is_ticked = false;
  };

  std::optional<Position> position_of(const store::ProjectRecord& project) const;
  bool is_ahead(const plan::Run& run, Time due) const;
  Time last_due_time();
  void drop_known(std::vector<plan::Run>& runs);

  store::Store& store_;
  scheduler::PlanCatalog& catalog_;
  scheduler::History history_;
  const Request& request_;

  // A project that has been given up has none.
  std::map<store::ProjectId, Position> positions_;

  // Nothing after this date is covered.
  time::Day last_date_ = 0;
};

}  // namespace pwc::forecast
