#pragma once

#include <string>

#include "compiler/frontend/pbc/syntax/ast.h"

namespace pwc::frontend::pbc {

// A tree on one line. A local is `v` and its slot, after a `^` for each block that it reaches out
// of, a missing node is `_`, and a call is `(name arguments)` or `(.name receiver arguments)`.
std::string dump(ast::Expr node);

}  // namespace pwc::frontend::pbc
