// The lexer hands these tokens to the parser.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <PbcParser.h>

#include "compiler/frontend/pbc/syntax/ast.h"
#include "compiler/frontend/pbc/syntax/mistake.h"
#include "compiler/frontend/pbc/syntax/numbers.h"
#include "compiler/frontend/pbc/syntax/scopes.h"

namespace pwc::frontend::pbc::syntax {

// The generated parser names the types of tokens and of rule contexts.
using Pbc = pwc_grammar::PbcParser;

// The value widens to ANTLR's EOF.
constexpr int end_of_code = -1;

// The levels go from the loosest to the tightest.
enum class Precedence : std::uint8_t {
  Not,
  Assignment,
  Rescue,
  Ternary,
  Range,
  Or,
  And,
  Equality,
  Comparison,
  BitOr,
  BitAnd,
  Shift,
  Sum,
  Product,
  Power,
  Unary,
};

// ANTLR only ever asks for the type, since pwc words its own errors.
struct Token final : antlr4::Token {
  Token(int type, Place place, std::uint32_t value) : type(type), place(place), value(value) {}

  int type;

  // The place is empty for a bracket that the lexer supplied.
  Place place;

  // A literal has its index in `Tokens` here, and the opener of a scope has the scope's. A hole has
  // its index, and the start of a regular expression its options. A binary operator has its
  // precedence, and a prefix that of the loosest operator that its operand may hold.
  std::uint32_t value;

  // A name or a label may stand for this variable.
  std::optional<ast::Local> local;

  std::size_t getType() const override { return static_cast<std::size_t>(type); }

  std::string getText() const override { return {}; }

  std::size_t getLine() const override { return 0; }

  std::size_t getCharPositionInLine() const override { return 0; }

  std::size_t getChannel() const override { return DEFAULT_CHANNEL; }

  std::size_t getTokenIndex() const override { return 0; }

  std::size_t getStartIndex() const override { return place.begin; }

  std::size_t getStopIndex() const override { return place.end - 1; }

  antlr4::TokenSource* getTokenSource() const override { return nullptr; }

  antlr4::CharStream* getInputStream() const override { return nullptr; }

  std::string toString() const override { return {}; }
};

inline const Token& token_of(const antlr4::Token* token) {
  return *static_cast<const Token*>(token);
}

struct Tokens {
  // The last token is `end_of_code`, or MISTAKE if there is a mistake.
  std::vector<Token> list;

  std::vector<std::string> texts;
  std::vector<Number> numbers;

  // The first scope is that of the whole code.
  std::vector<Scope> scopes;

  std::optional<Mistake> mistake;

  // These warn of literals that Ruby takes, but that seem to have run on into other code.
  std::vector<diagnostics::Diagnostic> overruns;
};

}  // namespace pwc::frontend::pbc::syntax
