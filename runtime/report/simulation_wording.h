#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/operations/simulate.h"
#include "runtime/support/json.h"

namespace pwc::report {

std::string simulated_note(const operations::SimulatedRun& run);
support::Json simulated_row(const operations::SimulatedRun& run, bool has_timings);

// The first line says whether every run would start. Any others tell of times and deadlines.
std::vector<std::string> describe_simulation(const operations::Simulated& simulated,
                                             std::size_t slots);

}  // namespace pwc::report
