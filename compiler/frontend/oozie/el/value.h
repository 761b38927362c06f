// The value of an expression may depend on the run.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/diagnostics/rule.h"
#include "compiler/ir/number.h"
#include "compiler/ir/text.h"

namespace pwc::frontend::oozie::el {

constexpr std::size_t max_text_size = std::size_t{1} << 20;

// In the text of an unknown value, this stands for a part that no one property gives.
constexpr std::string_view unknown_part = "${?}";

// Oozie's functions pass times and instances around as strings. This is what such a string says,
// kept beside it so that nothing has to be parsed back out of a text with holes.
struct TimeMeaning {
  enum class Kind : std::uint8_t {
    None,
    Time,     // the instant
    Current,  // the oldest and the newest instance, counted from current(0)
    Offset,   // the index rounded down, the index rounded up, and the instant before rounding
    Latest,   // the two ends, as written
    Future,   // the two ends, and the limit
    Boundary  // the instant at which `absolute` or `endOf...` starts a range
  };

  Kind kind = Kind::None;
  std::array<ir::Number, 3> operands;
};

struct Value {
  enum class Kind : std::uint8_t {
    // A value is unknown after an error, or if a plan cannot express it. That spreads in silence.
    Unknown,

    Null,
    Boolean,
    Integer,
    Real,
    String,

    // A map is the data of the action that `text` names.
    Map
  };

  Kind kind = Kind::Unknown;

  // The number is a Boolean's 1 or 0, or an Integer. A Real that depends on the run is `number /
  // denominator`.
  ir::Number number;
  std::int64_t denominator = 1;

  // A constant Real is kept here.
  double real = 0;

  // The text is a String, or a deferred value as the runtime writes it. For an unknown value, it
  // has the parts that are known, with `${name}` for a property that has no value.
  ir::Text text;

  TimeMeaning meaning;

  static Value null() { return {Kind::Null}; }

  static Value of_boolean(ir::Number flag) { return {Kind::Boolean, flag}; }

  static Value of_integer(ir::Number integer) { return {Kind::Integer, integer}; }

  static Value of_real(double constant) { return {.kind = Kind::Real, .real = constant}; }

  static Value of_string(ir::Text string, TimeMeaning means = {}) {
    return {.kind = Kind::String, .text = std::move(string), .meaning = means};
  }

  bool is_known() const { return kind != Kind::Unknown; }

  bool is_constant() const {
    return is_known() && kind != Kind::Map && number.is_constant() && text.is_constant();
  }

  // The runtime works out a deferred value, and so all that is made of it.
  bool is_deferred() const {
    return kind == Kind::Map || std::ranges::any_of(text.holes(), [](const ir::Text::Hole& hole) {
             return std::holds_alternative<plan::Call>(hole.piece);
           });
  }
};

// This error is thrown for what Oozie would refuse to evaluate.
struct EvaluationError {
  std::string message;

  // This is the value at fault. If a property gave it, the finding is placed there.
  std::string offending;

  std::string help;

  // The rule is set for a finding of another kind than an invalid expression.
  const diagnostics::Rule* rule = nullptr;

  // These are a name in the expression, and the one that was probably meant, if there is one.
  std::string misspelt;
  std::optional<std::string> meant;

  // If this is not empty, it would do in place of the expression.
  std::string replacement;
};

// This is thrown for what Oozie would evaluate, but a plan cannot express.
struct Inexpressible {
  enum class Cause : std::uint8_t { NoForm, Server, Limit };

  // The text is a noun phrase, such as "`hadoop:counters`".
  std::string what;

  Cause cause = Cause::NoForm;

  // This is set when the cause has a finding of its own.
  bool is_reported = false;
};

inline void require_text_size(std::size_t size) {
  if (size > max_text_size) {
    throw Inexpressible{"a text of more than 1 MiB", Inexpressible::Cause::Limit};
  }
}

}  // namespace pwc::frontend::oozie::el
