#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// File, Dir, Pathname, `load` and `require` read the project's own files.
void add_files(Library& library);

}  // namespace pwc::frontend::pbc
