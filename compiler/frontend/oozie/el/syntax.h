// A text with `${...}` in it is parsed into these types.

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/support/memo.h"

namespace pwc::frontend::oozie::el {

// Both ends are byte offsets.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  Range shifted(std::uint32_t by) const { return {begin + by, end + by}; }

  bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
};

struct Expression {
  enum class Kind : std::uint8_t {
    // `text` is the literal, a string's without its quotes and escapes.
    Null,
    Boolean,
    Integer,
    Real,
    String,

    // `text` is the name. A method's first operand is its object.
    Variable,
    Call,
    Method,

    // An index is `a[b]`, and `a.b` is read as `a['b']`.
    Index,

    // `text` is the operator, as a symbol where it has one: `<` also stands for `lt`.
    Unary,
    Binary,

    Conditional
  };

  Kind kind = Kind::Null;
  std::string text;
  std::vector<Expression> operands;

  // The range counts from the start of what is between the braces.
  Range range;
};

struct SyntaxError {
  std::string message;
  Range range;
};

// A segment is literal text, and then an expression unless the text ends there.
struct Segment {
  std::string literal;

  const Expression* expression = nullptr;
  std::uint32_t expression_offset = 0;

  // What follows the literal does not parse, so there is no expression.
  bool is_broken = false;
};

struct Template {
  std::vector<Segment> segments;
  std::vector<SyntaxError> errors;
};

struct Parsed {
  Expression expression;
  std::optional<SyntaxError> error;
};

// Parsers on any threads may share this, so that each distinct expression is parsed once.
using ParsedExpressions = support::Memo<std::string, Parsed>;

// The templates that a parser gives point into it.
class Parser {
 public:
  // `on_first_use` sees each distinct expression before this parser first looks it up.
  Parser(ParsedExpressions& shared, std::function<void(std::string_view)> on_first_use)
      : shared_(shared), on_first_use_(std::move(on_first_use)) {}

  Template parse(std::string_view text);

 private:
  const Parsed& parse_between_braces(std::string_view text);

  ParsedExpressions& shared_;
  std::function<void(std::string_view)> on_first_use_;
  std::map<std::string, std::shared_ptr<const Parsed>, std::less<>> used_;
};

// The text is one expression without its braces. A fault is thrown as a SyntaxError.
Expression parse_expression(std::string_view text);

}  // namespace pwc::frontend::oozie::el
