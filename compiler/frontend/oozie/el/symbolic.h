// Java's operations are applied here to numbers and texts that depend on the run.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::el {

// `condition` is 1 or 0.
ir::Number select(ir::Algebra& algebra, ir::Number condition, ir::Number then,
                  ir::Number otherwise);

ir::Number negation(ir::Algebra& algebra, ir::Number condition);

// The quotient is rounded toward zero. The divisor is positive.
ir::Number truncating_quotient(ir::Algebra& algebra, ir::Number dividend, std::int64_t divisor);

// These give 1 or 0. All throw Inexpressible for a text that can be spelt in too many ways.
ir::Number texts_equal(ir::Program& program, const ir::Text& left, const ir::Text& right);
ir::Number text_less(ir::Program& program, const ir::Text& left, const ir::Text& right);
ir::Number text_is_empty(ir::Program& program, const ir::Text& text);

// The result is empty unless the text is all digits on every run.
std::optional<ir::Number> text_as_integer(ir::Program& program, const ir::Text& text);

// The table has a text for each value that the number can take. Too many values give no table.
std::optional<ir::Text> tabulate(ir::Program& program, ir::Number number,
                                 const std::function<ir::Text(std::int64_t)>& text_for);

// `function` is applied to the text. One that `tells_digits_apart` needs a text with few values,
// and any other needs holes of a fixed width.
ir::Text transform(ir::Program& program, const ir::Text& text, bool tells_digits_apart,
                   const std::function<std::string(const std::string&)>& function);

// `filling` takes the place of the literal bytes from `begin` up to `end`.
ir::Text splice(const ir::Text& text, std::size_t begin, std::size_t end, const ir::Text& filling);

ir::Text trim(ir::Text text);

}  // namespace pwc::frontend::oozie::el
