// The scheduler and every target ask here when a PBC run is due, so that they agree.

#pragma once

#include "runtime/plan/plan.h"

namespace pwc::plan {

// A run is due at its own start time, or else once its period is over. The time is on the wall
// clock of the project's zone, so a day of 23 or 25 hours is over at midnight all the same.
time::WallTime due_wall_time(const Plan& plan, const Run& run);

}  // namespace pwc::plan
