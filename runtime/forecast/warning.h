#pragma once

#include "runtime/forecast/forecast.h"

namespace pwc::forecast {

// A run is warned of only once, so that is not done while it is further than this from being due.
constexpr Duration warning_horizon = std::chrono::hours(12);

// This says whether a forecast that was made at `now` is sure enough that the run will be late to
// tell somebody. A run whose deadline has passed is late, and is past warning.
bool deserves_warning(const ExpectedRun& run, Time now);

}  // namespace pwc::forecast
