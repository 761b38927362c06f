#pragma once

#include <cstddef>
#include <optional>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/syntax/code.h"
#include "compiler/frontend/pbc/syntax/token.h"

namespace pwc::frontend::pbc::syntax {

// A token that the grammar has no place for.
struct Unexpected {
  const Token* token = nullptr;

  // The innermost rule being parsed, and its first token.
  std::size_t rule = 0;
  const Token* rule_start = nullptr;

  // The innermost `#{` around the token, if any.
  const Token* interpolation = nullptr;
};

// Says what is likely to be wrong, in the terms of someone who writes PBC.
diagnostics::Diagnostic explain(const Unexpected& unexpected, const Code& code,
                                const Tokens& tokens);

}  // namespace pwc::frontend::pbc::syntax
