// The front end for Patriot's batch configuration files.

#pragma once

#include "compiler/frontend/unit_builder.h"
#include "compiler/frontend/workers.h"

namespace pwc::frontend::pbc {

// This makes a unit of each `.pbc` file among the inputs, for every date of the project's range.
void compile(const Environment& environment, const Workers& workers, const UnitSink& sink);

// This makes the units of one date by plain evaluation, in which nothing is symbolic. On that date,
// the jobs that `compile` gives must have the same runs.
void compile_plainly(const Environment& environment, time::Day day, const UnitSink& sink);

}  // namespace pwc::frontend::pbc
