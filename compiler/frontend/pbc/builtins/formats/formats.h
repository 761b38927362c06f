#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// The formats are YAML, CSV, ERB with its bindings, and the reading of JSON.
void add_formats(Library& library);

}  // namespace pwc::frontend::pbc
