// What can be said of a text with holes without looking at its value on each day. Each function
// records the guards under which its answer is exact.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/partial/witness.h"

namespace pwc::frontend::pbc {

// A number with the sign of `left <=> right`, bytewise.
ir::Number order_of(Witness& witness, const ir::Text& left, const ir::Text& right);

bool are_equal(Witness& witness, const ir::Text& left, const ir::Text& right);

bool is_empty(Witness& witness, const ir::Text& text);

// The day, if the text is the YYYY-MM-DD of one. Records no guard.
std::optional<ir::Number> as_date(Witness& witness, const ir::Text& text);

// The number that the text spells, if it is all decimal digits of fixed widths or one number alone.
// Records no guard.
std::optional<ir::Number> as_number(Witness& witness, const ir::Text& text);

// The same text, with only `Digits` holes that print as exactly their `width` digits on every live
// day. Pins choices, the lengths of joins, and the widths and signs of numbers.
ir::Text with_fixed_widths(Witness& witness, const ir::Text& text);

// The text that a hole stands for, one step more concrete: the chosen option of a choice, the items
// of a join, or the digits of a number.
ir::Text open_hole(Witness& witness, const plan::Piece& hole);

// The bytes from `begin` to `end` of what the text prints as.
ir::Text slice_bytes(Witness& witness, const ir::Text& text, std::size_t begin, std::size_t end);

}  // namespace pwc::frontend::pbc
