// What the lexer hands to the parser.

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

// The generated parser, which names the types of tokens and of rule contexts.
using Pbc = pwc_grammar::PbcParser;

// Widens to ANTLR's EOF.
constexpr int end_of_code = -1;

// From the loosest to the tightest.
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

  // Empty for a bracket that the lexer supplied.
  Place place;

  // For a literal, its index in `Tokens`; for the opener of a scope, the scope's. For a hole, its
  // index; for the start of a regular expression, its options. For a binary operator, its
  // precedence; for a prefix, that of the loosest operator that its operand may hold.
  std::uint32_t value;

  // The variable that a name or a label stands for.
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
  // The last is `end_of_code`, or MISTAKE if there is a mistake.
  std::vector<Token> list;

  std::vector<std::string> texts;
  std::vector<Number> numbers;

  // The first is the whole code's.
  std::vector<Scope> scopes;

  std::optional<diagnostics::Diagnostic> mistake;
};

}  // namespace pwc::frontend::pbc::syntax
