// The text of regular expressions.

#pragma once

#include <string>
#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::strings {

// The same pattern, in the few places where Oniguruma reads Ruby's syntax differently.
std::string for_oniguruma(Machine& machine, std::string_view source);

// True only if the pattern cannot tell one digit from another.
bool is_digit_blind(std::string_view source, int options);

// `Regexp.escape`
std::string escape_for_regexp(std::string_view string);

// `/source/i`
std::string as_regexp_literal(std::string_view source, int options);

// `(?i-mx:source)`
std::string as_regexp_group(std::string_view source, int options);

}  // namespace pwc::frontend::pbc::strings
