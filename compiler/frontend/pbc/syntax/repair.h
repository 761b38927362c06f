// A parse often stops far from the mistake: an open quote shows at the next one, and a missing
// `end` at the end of the file. A repair names the mistake itself, and says how to get past it.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/syntax/code.h"
#include "compiler/frontend/pbc/syntax/token.h"

namespace pwc::frontend::pbc::syntax {

// This is the first thing that the lexer, the parser or the builder of the tree could not take.
struct Failure {
  Mistake mistake;

  // The parser stopped at this token, if it was the parser.
  const Token* token = nullptr;
};

struct Repair {
  diagnostics::Diagnostic mistake;

  // The mistake is at this offset.
  std::uint32_t offset = 0;

  // A `nil` in the replacement stands for the code that is taken out.
  Place place;
  std::string replacement;
};

// There is no repair for code that is simply too large.
std::optional<Repair> find_repair(const Code& code, const Tokens& tokens, const Failure& failure);

// All the rest of the code keeps its origin.
void apply_repair(const Repair& repair, Code& code);

}  // namespace pwc::frontend::pbc::syntax
