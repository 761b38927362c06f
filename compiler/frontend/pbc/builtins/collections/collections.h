#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// The collections are Enumerable, Array, Hash, Range, Set, Enumerator, Struct and OpenStruct.
void add_collections(Library& library);

}  // namespace pwc::frontend::pbc
