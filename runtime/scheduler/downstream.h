#pragma once

#include <span>
#include <vector>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// The result has the other registered runs, of any date, that need what the roots make, directly or
// not. They come by date. What `latest` and `future` once picked is not known, and does not count.
std::vector<store::Record> downstream_of(std::span<const plan::Run> roots, PlanCatalog& catalog,
                                         store::Store& store);

}  // namespace pwc::scheduler
