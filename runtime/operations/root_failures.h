#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "runtime/scheduler/plan_catalog.h"

namespace pwc::operations {

// A failure is a root unless it is an action that timed out in waiting for another failure.
struct RootFailure {
  store::Record record;

  // So many of the runs wait for it, directly or not, or timed out in doing so.
  std::size_t held_up = 0;
};

// The result has the roots among the runs, and those of other dates that hold any of them up. The
// one that holds up the most comes first. This is called within a transaction.
std::vector<RootFailure> root_failures(std::span<const store::Record> runs,
                                       scheduler::PlanCatalog& catalog, store::Store& store);

}  // namespace pwc::operations
