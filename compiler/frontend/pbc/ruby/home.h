// `$home` is the one value that comes from where the sources are checked out. A job may find files
// under it, and nothing else about a job may depend on it.

#pragma once

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// Fails if this call of a built-in has taken the path apart, or has looked into it.
void check_use_of_home(const Call& call, const Value& result);

}  // namespace pwc::frontend::pbc
