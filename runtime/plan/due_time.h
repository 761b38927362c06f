// The scheduler and every target ask here when a run is due, so that they agree.

#pragma once

#include "runtime/plan/plan.h"

namespace pwc::plan {

// A PBC run is due at its own start time, or else once its period is over. The time is on the wall
// clock of the project's zone, so a day of 23 or 25 hours is over at midnight all the same.
time::WallTime due_wall_time(const Plan& plan, const Run& run);

// This takes any run. An action is due at its nominal time, and not before its bundle's kick-off.
time::Instant due_instant(const Plan& plan, const Run& run);

}  // namespace pwc::plan
