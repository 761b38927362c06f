#pragma once

#include <optional>

#include "runtime/operations/context.h"
#include "runtime/scheduler/plan_catalog.h"

namespace pwc::operations {

// This finds a run of the plans, registered or not. It is sought from the first date of the name,
// or else from the date in its id, or else from the store's last date, and for two days after that.
std::optional<plan::Run> find_planned_run(store::Store& store, scheduler::PlanCatalog& catalog,
                                          const RunName& name);

}  // namespace pwc::operations
