// The tokens of code that does not parse still show how the lexer has paired its brackets.

#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "compiler/frontend/pbc/syntax/layout.h"
#include "compiler/frontend/pbc/syntax/token.h"

namespace pwc::frontend::pbc::syntax {

struct Bracket {
  // A block holds statements, as that of `if` or `def` does too.
  enum class Kind : std::uint8_t { Block, List, Literal, Interpolation };

  Kind kind = Kind::Block;
  Place opener;

  // There is none if the lexer stopped first.
  std::optional<Place> closer;

  // The statement that has the opener starts here.
  std::uint32_t statement = 0;

  // A block's own statements start here.
  std::vector<std::uint32_t> inner_statements;
};

// Only a statement that starts a line counts as one.
struct Brackets {
  // They are in the order of their openers.
  std::deque<Bracket> all;

  // These are open at the offset that was asked about, innermost last.
  std::vector<const Bracket*> open;

  // The statement that has this offset starts here.
  std::uint32_t statement = 0;
};

Brackets pair_brackets(const Tokens& tokens, const Layout& layout, std::uint32_t offset);

}  // namespace pwc::frontend::pbc::syntax
