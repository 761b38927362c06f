#pragma once

#include "runtime/forecast/forecast.h"

namespace pwc::forecast {

// This says whether a forecast that was made at `now` is sure enough that the run will be late to
// tell somebody. A run whose deadline has passed is late, and is past warning.
bool deserves_warning(const ExpectedRun& run, Time now);

}  // namespace pwc::forecast
