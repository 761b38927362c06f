#pragma once

#include <optional>

#include "compiler/frontend/pbc/dsl/job.h"

namespace pwc::frontend::pbc {

// `start_after` and `exec_date` set this wall time. A job with neither has none.
std::optional<ir::Number> start_time_of(Machine& machine, Job& job);

}  // namespace pwc::frontend::pbc
