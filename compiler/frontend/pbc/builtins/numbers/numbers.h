#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// The numbers are Numeric, Integer, Float and Rational, with Math and Kernel's conversions to them.
void add_numbers(Library& library);

}  // namespace pwc::frontend::pbc
