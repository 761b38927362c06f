#pragma once

#include "compiler/dependencies/timings.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"
#include "compiler/project/project.h"
#include "compiler/source/files.h"

namespace pwc::checks {

// The checks report whatever would keep a run from starting, make it replace another, or make it
// late, on any date.
void run(const ir::Program& program, const project::Project& project, const source::Files& files,
         const dependencies::Timings& timings, diagnostics::Diagnostics& out);

}  // namespace pwc::checks
