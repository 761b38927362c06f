#pragma once

#include "compiler/frontend/unit_builder.h"
#include "compiler/frontend/workers.h"

namespace pwc::frontend::oozie {

// This makes a unit of each job that the inputs start, with a job template for each of its
// coordinators. One unit before those has what was found in starting them.
void compile(const Environment& environment, const Workers& workers, const UnitSink& sink);

}  // namespace pwc::frontend::oozie
