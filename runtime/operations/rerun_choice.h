#pragma once

#include <cstddef>

#include "runtime/operations/repairs.h"
#include "runtime/scheduler/plan_catalog.h"

namespace pwc::operations {

struct RerunChoice {
  Repair repair;

  // So many of the runs were selected, and the rest follow from those.
  std::size_t selected = 0;
};

// This finds the runs that a rerun sets back, within a transaction. A run that is named and cannot
// be rerun is an Error, while one that merely fits the selection is left out.
RerunChoice choose_reruns(store::Store& store, scheduler::PlanCatalog& catalog,
                          const RerunRequest& request);

}  // namespace pwc::operations
