#pragma once

#include "compiler/frontend/unit_builder.h"
#include "compiler/frontend/workers.h"

namespace pwc::frontend::oozie {

// Each job that the inputs start becomes a unit, with a job template for each of its coordinators.
// One unit before those has what was found in starting them.
void compile(const Environment& environment, const Workers& workers, const UnitSink& sink);

}  // namespace pwc::frontend::oozie
