// The front end for Patriot's batch configuration files.

#pragma once

#include "compiler/frontend/context.h"

namespace pwc::frontend::pbc {

// Adds the jobs of every `.pbc` file among the inputs, for every date of the project's range.
void compile(const Context& context);

// Adds the jobs of one date by plain evaluation, in which nothing is symbolic. On that date, the
// jobs that `compile` adds must have the same runs.
void compile_plainly(const Context& context, time::Day day);

}  // namespace pwc::frontend::pbc
