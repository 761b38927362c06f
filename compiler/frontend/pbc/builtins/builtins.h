// Ruby's built-in classes. Each function adds the tables of one file.

#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// All of them.
void add_builtins(Library& library);

}  // namespace pwc::frontend::pbc
