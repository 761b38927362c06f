#pragma once

#include <optional>
#include <string_view>

#include "compiler/frontend/pbc/builtins/time/fields.h"
#include "compiler/frontend/pbc/builtins/time/scanner.h"

namespace pwc::frontend::pbc::dates {

// Reads a date, with a time and a zone if it has them, in one of the usual forms. Nothing when Ruby
// finds no date there either. Refuses any other text, at whose meaning Ruby would guess.
std::optional<Fields> parse_freely(Scanner& scanner);

// As `strptime` does, which ignores what follows the match. Nothing when there is none.
std::optional<Fields> parse_by_format(Scanner& scanner, std::string_view format);

// 69 is 1969, and 68 is 2068.
Number year_of_two_digits(ir::Algebra& algebra, Number digits);

}  // namespace pwc::frontend::pbc::dates
