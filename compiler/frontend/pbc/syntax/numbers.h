#pragma once

#include <variant>

#include "compiler/frontend/pbc/syntax/ast.h"
#include "compiler/frontend/pbc/syntax/cursor.h"

namespace pwc::frontend::pbc::syntax {

using Number = std::variant<ast::Integer, ast::Float, ast::Rational, ast::Refused>;

// The cursor is at the first digit of a numeric literal.
Number read_number(Cursor& cursor, bool is_negative);

}  // namespace pwc::frontend::pbc::syntax
