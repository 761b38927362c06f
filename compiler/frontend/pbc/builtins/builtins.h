// These are Ruby's built-in classes. Each function adds the tables of one file.

#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// One call adds every built-in class.
void add_builtins(Library& library);

}  // namespace pwc::frontend::pbc
