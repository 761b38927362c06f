// These functions answer questions about a text with holes without looking at its value on each
// day. Each records the guards under which its answer is exact.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/partial/witness.h"

namespace pwc::frontend::pbc {

// The result has the sign of `left <=> right`, compared bytewise.
ir::Number order_of(Witness& witness, const ir::Text& left, const ir::Text& right);

bool are_equal(Witness& witness, const ir::Text& left, const ir::Text& right);

bool is_empty(Witness& witness, const ir::Text& text);

// The text gives a day if it is the YYYY-MM-DD of one. No guard is recorded.
std::optional<ir::Number> as_date(Witness& witness, const ir::Text& text);

// The text spells a number if it is all decimal digits of fixed widths, or one number alone. No
// guard is recorded.
std::optional<ir::Number> as_number(Witness& witness, const ir::Text& text);

// The result is the same text, with only `Digits` holes that print as exactly their `width` digits
// on every live day. Choices, the lengths of joins, and the widths and signs of numbers are pinned.
ir::Text with_fixed_widths(Witness& witness, const ir::Text& text);

// A hole is made one step more concrete: a choice gives its chosen option, a join its items, and a
// number its digits.
ir::Text open_hole(Witness& witness, const plan::Piece& hole);

// `begin` and `end` count the bytes of what the text prints as.
ir::Text slice_bytes(Witness& witness, const ir::Text& text, std::size_t begin, std::size_t end);

}  // namespace pwc::frontend::pbc
