#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"

namespace pwc::driver {

// The project must be within the limits on jobs and runs. The job that passes one is reported, and
// the result is then false.
bool check_size(const ir::Program& program, diagnostics::Diagnostics& out);

}  // namespace pwc::driver
