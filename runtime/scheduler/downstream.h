#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// Plans may differ in the name node that they take a path to be on, so consumers are sought by
// this.
std::string without_origin(const std::string& name);

// The result has the other registered runs of the dates that need what the roots make, directly or
// not. They come by date. What `latest` and `future` once picked is not known, and does not count.
std::vector<store::Record> downstream_of(std::span<const plan::Run> roots, PlanCatalog& catalog,
                                         store::Store& store,
                                         time::DateRange dates = store::all_dates);

}  // namespace pwc::scheduler
