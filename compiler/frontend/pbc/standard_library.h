#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// The library holds Ruby's built-ins and Patriot's words.
const Library& standard_library();

}  // namespace pwc::frontend::pbc
