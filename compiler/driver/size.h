#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"

namespace pwc::driver {

// Whether the project is within the limits on jobs and runs. Reports the job that passes one.
bool check_size(const ir::Program& program, diagnostics::Diagnostics& out);

}  // namespace pwc::driver
