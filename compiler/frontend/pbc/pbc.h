// The PBC front end compiles Patriot's batch configuration files.

#pragma once

#include "compiler/frontend/unit_builder.h"
#include "compiler/frontend/workers.h"

namespace pwc::frontend::pbc {

// Each `.pbc` file among the inputs becomes a unit, for every date of the project's range.
void compile(const Environment& environment, const Workers& workers, const UnitSink& sink);

// Plain evaluation, in which nothing is symbolic, makes the units of one date. On that date, the
// jobs that `compile` gives must have the same runs.
void compile_plainly(const Environment& environment, time::Day day, const UnitSink& sink);

}  // namespace pwc::frontend::pbc
