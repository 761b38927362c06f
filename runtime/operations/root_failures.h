#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/scheduler/graph.h"

namespace pwc::operations {

// A failure is a root unless it is an action that timed out in waiting for another failure.
struct RootFailure {
  store::Record record;

  // So many of the runs wait for it, directly or not, or timed out in doing so.
  std::size_t held_up = 0;

  // This is the latest of their dates and its own.
  time::Day last_date = 0;
};

// A failure holds this run up.
struct HeldRun {
  std::string id;
  std::optional<store::Time> deadline;
};

// The graph links some unfinished runs to what they wait for. It lives within one transaction.
class FailureGraph {
 public:
  // The coming runs are not registered yet, and count as waiting.
  FailureGraph(std::span<const store::Record> runs, std::vector<plan::Run> coming,
               scheduler::PlanCatalog& catalog, store::Store& store);

  // The result has the roots among the runs, and those of other dates that hold any of them up. The
  // one that holds up the most comes first.
  std::vector<RootFailure> roots() const;

  // These are the runs that a root counts. The earliest deadline comes first, and of those that
  // have none, the nearest to the root.
  std::vector<HeldRun> held_up_by(const store::Record& root) const;

 private:
  scheduler::History history_;
  scheduler::Graph graph_;

  // These failures are in no plan any more.
  std::vector<RootFailure> orphans_;
};

}  // namespace pwc::operations
