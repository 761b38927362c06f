#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc::numbers {

// An operand that is no number may know how to become one, and the call is then made on the
// results.
Value coerced(Call& call);

// Integer, Float and Rational share the methods that these four add.
void add_operators(MethodTable& methods);
void add_comparisons(MethodTable& methods);
void add_rounding(MethodTable& methods);
void add_numeric(MethodTable& methods);

void add_integer(Library& library);
void add_float(Library& library);
void add_rational(Library& library);
void add_loops(Library& library);
void add_conversions(Library& library);
void add_math(Library& library);

}  // namespace pwc::frontend::pbc::numbers
