#pragma once

#include <optional>
#include <string_view>

#include "compiler/frontend/pbc/builtins/time/fields.h"
#include "compiler/frontend/pbc/builtins/time/scanner.h"

namespace pwc::frontend::pbc::dates {

// A date is read in one of the usual forms, with a time and a zone if it has them. The result is
// empty when Ruby finds no date there either. Any other text, at whose meaning Ruby would guess, is
// refused.
std::optional<Fields> parse_freely(Scanner& scanner);

// As in `strptime`, what follows the match is ignored. The result is empty when there is no match.
std::optional<Fields> parse_by_format(Scanner& scanner, std::string_view format);

// 69 is 1969, and 68 is 2068.
Number year_of_two_digits(ir::Algebra& algebra, Number digits);

}  // namespace pwc::frontend::pbc::dates
