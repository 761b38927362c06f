#pragma once

#include <optional>

#include "compiler/frontend/pbc/dsl/job.h"

namespace pwc::frontend::pbc {

// The wall time that `start_after` and `exec_date` set, if the job has either.
std::optional<ir::Number> start_time_of(Machine& machine, Job& job);

}  // namespace pwc::frontend::pbc
