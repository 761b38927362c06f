#pragma once

#include <vector>

#include "runtime/forecast/expectations.h"
#include "runtime/forecast/forecast.h"
#include "runtime/forecast/simulation.h"

namespace pwc::forecast {

// This reads what has become of each run off a simulation that has been played. The result has the
// runs that were played, and those that hold them up.
std::vector<ExpectedRun> outlooks_after(const Simulation& simulation,
                                        const Expectations& expectations,
                                        scheduler::Routing& routing, const Request& request);

}  // namespace pwc::forecast
