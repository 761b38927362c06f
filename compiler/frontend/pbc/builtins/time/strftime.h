#pragma once

#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::dates {

// The moment is a Date, a DateTime or a Time. Every field keeps its closed form.
ir::Text format_moment(Machine& machine, const Value& moment, const ir::Text& format);

// The result is what a directive such as `%F` is short for, and empty for any other.
std::string_view expansion_of(char directive);

}  // namespace pwc::frontend::pbc::dates
