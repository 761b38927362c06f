// When a PBC run is due, in seconds on the wall clock from the start of its date.

#pragma once

#include <cstdint>

#include "runtime/plan/plan.h"

namespace pwc::backend {

// Negative for a start time before the run's date.
std::int64_t delay_of(const plan::Plan& plan, const plan::Job& job, const plan::Moment& run);

}  // namespace pwc::backend
