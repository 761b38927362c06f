#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/syntax/ast.h"
#include "compiler/frontend/pbc/syntax/code.h"

namespace pwc::frontend::pbc {

// A hole stands outside literals and comments, so the code's shape depends on its value.
struct BareHole {
  std::size_t index = 0;
};

// A parse gives the tree, or the first mistake in the code.
using Parsed = std::variant<std::unique_ptr<ast::Tree>, diagnostics::Diagnostic, BareHole>;

// Several threads may parse at once.
Parsed parse(const Code& code);

}  // namespace pwc::frontend::pbc
