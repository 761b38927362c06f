#pragma once

#include "compiler/frontend/pbc/dsl/job.h"

namespace pwc::frontend::pbc {

// Each `#{...}` that is left in the value's strings, also inside arrays and hashes, is evaluated
// with `job` as `self`. The results are not scanned again.
Value interpolate_late(Machine& machine, TargetTimeHolder& job, const Value& value);

}  // namespace pwc::frontend::pbc
