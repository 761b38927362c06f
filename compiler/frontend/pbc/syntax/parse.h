#pragma once

#include <cstddef>
#include <cstdint>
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

// A parse gives the tree, or a mistake that has ended it.
using Parsed = std::variant<std::unique_ptr<ast::Tree>, diagnostics::Diagnostic, BareHole>;

// A parse that goes on gives a tree with `mistakes`, unless the code is beyond a limit.
enum class AfterMistake : std::uint8_t { Stop, GoOn };

// Several threads may parse at once.
Parsed parse(const Code& code, AfterMistake after = AfterMistake::Stop);

}  // namespace pwc::frontend::pbc
