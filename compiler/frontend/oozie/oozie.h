#pragma once

#include "compiler/frontend/context.h"

namespace pwc::frontend::oozie {

// Adds a job for each coordinator that the inputs start, and checks their workflows.
void compile(const Context& context);

}  // namespace pwc::frontend::oozie
