#pragma once

#include <stop_token>

#include "compiler/dependencies/timings.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"
#include "compiler/project/project.h"
#include "compiler/source/files.h"

namespace pwc::checks {

// The checks report whatever would keep a run from starting, make it replace another, or make it
// late, on any date. They hold back only what a job that is missing could account for. If they are
// told to stop, some may not have run.
void run(const ir::Program& program, const project::Project& project, const source::Files& files,
         const dependencies::Timings& timings, diagnostics::Diagnostics& out,
         const std::stop_token& stop = {});

}  // namespace pwc::checks
