// These are the expression language's conversions between types. None takes an unknown value, and
// each throws an EvaluationError where Java throws.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/oozie/el/value.h"
#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::el {

ir::Text to_text(ir::Program& program, const Value& value);

// The result is 1 or 0.
ir::Number to_boolean(ir::Program& program, const Value& value);

// A Real is cut toward zero, but a string must spell an integer.
ir::Number to_integer(ir::Program& program, const Value& value);

// The result is an Integer or a Real.
Value to_number(ir::Program& program, const Value& value);

// The value must be a constant.
double to_double(ir::Program& program, const Value& value);

// The syntax is that of Java's `Long.parseLong`.
std::optional<std::int64_t> parse_integer(std::string_view text);

// The text is spelt for people to read, with its holes named.
std::string shown(ir::Program& program, const ir::Text& text);

}  // namespace pwc::frontend::oozie::el
