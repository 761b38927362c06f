#pragma once

#include "compiler/frontend/context.h"

namespace pwc::ir {
struct OozieSources;
}

namespace pwc::frontend::oozie {

// Adds a job for each coordinator that the inputs start, and checks their workflows. It
// fills in `copies`, if that is given.
void compile(const Context& context, ir::OozieSources* copies = nullptr);

}  // namespace pwc::frontend::oozie
