#pragma once

#include "compiler/frontend/pbc/interpreter/interpreter.h"

namespace pwc::frontend::pbc {

// The parameters get their values in the interpreter's frame. A lambda or a method raises
// ArgumentError where a block drops arguments, fills in nil, or spreads a lone array.
void bind_parameters(Interpreter& interpreter, const ast::Function& function, const Call& call,
                     bool is_lambda);

}  // namespace pwc::frontend::pbc
