#pragma once

#include "runtime/operations/repairs.h"
#include "runtime/scheduler/plan_catalog.h"

namespace pwc::operations {

// This finds the runs that a rerun sets back, within a transaction. A run that is named and cannot
// be rerun is an Error, while one that merely fits the selection is left out.
Repair choose_reruns(store::Store& store, scheduler::PlanCatalog& catalog,
                     const RerunRequest& request);

}  // namespace pwc::operations
