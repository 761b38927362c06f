#pragma once

#include <span>
#include <vector>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// The other registered runs, of any date, that need what the roots make, directly or not.
// What `latest` and `future` once picked is not known, and does not count. By date.
std::vector<store::Record> downstream_of(std::span<const plan::Run> roots, PlanCatalog& catalog,
                                         store::Store& store);

}  // namespace pwc::scheduler
