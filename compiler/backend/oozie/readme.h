#pragma once

#include "compiler/backend/oozie/deployment.h"

namespace pwc::backend::oozie {

// Beside `README.md` goes the `pwc.toml` with which pwc reads the output as a project of its own.
void add_readme(const Context& context, Deployment& deployment);

}  // namespace pwc::backend::oozie
