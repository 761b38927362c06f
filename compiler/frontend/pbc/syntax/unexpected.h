#pragma once

#include <cstddef>
#include <optional>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/syntax/code.h"
#include "compiler/frontend/pbc/syntax/token.h"

namespace pwc::frontend::pbc::syntax {

// The grammar has no place for this token.
struct Unexpected {
  const Token* token = nullptr;

  // These are the innermost rule being parsed, and its first token.
  std::size_t rule = 0;
  const Token* rule_start = nullptr;
};

// The diagnostic says what is likely to be wrong, in the terms of someone who writes PBC.
diagnostics::Diagnostic explain(const Unexpected& unexpected, const Code& code,
                                const Tokens& tokens);

}  // namespace pwc::frontend::pbc::syntax
