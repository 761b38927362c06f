// These are Ruby's built-in classes.

#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

void add_builtins(Library& library);

}  // namespace pwc::frontend::pbc
