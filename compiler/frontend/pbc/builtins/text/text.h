#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// Text covers String, Symbol, Regexp, MatchData, Encoding, `format`, File's paths, Shellwords and
// JSON.
void add_text(Library& library);

}  // namespace pwc::frontend::pbc
