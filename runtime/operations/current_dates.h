// A daily job's run falls due once its date is over, so "today" has the runs of several dates.

#pragma once

#include <cstdint>
#include <map>

#include "runtime/operations/run_status.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::operations {

// These go from the date that it was one lag ago to the date that it is, in any of the projects.
time::DateRange open_dates_of(StatusReader& reader);

// The runs of those open dates that have any are counted by state. If none has, the store's last
// date stands in, or its next if it has later ones.
std::map<time::Day, scheduler::Tally> tally_current_dates(store::Store& store,
                                                          time::DateRange open_dates);

}  // namespace pwc::operations
