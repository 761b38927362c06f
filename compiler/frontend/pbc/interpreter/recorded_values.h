// An editor shows what a variable, a call or a string comes to.

#pragma once

#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/syntax/ast.h"

namespace pwc::frontend::pbc {

// The unit must keep symbols. This runs no Ruby and records no guard, so it changes no result.
void record_value(Machine& machine, const ast::Node& node, const LazyValue& value);

}  // namespace pwc::frontend::pbc
