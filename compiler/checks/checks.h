#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"
#include "compiler/source/files.h"

namespace pwc::checks {

// The checks report whatever would keep a run from starting, or make it replace another, on any
// date.
void run(const ir::Program& program, const source::Files& files, diagnostics::Diagnostics& out);

}  // namespace pwc::checks
