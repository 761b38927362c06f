// These functions work on the text of regular expressions.

#pragma once

#include <string>
#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::strings {

// The pattern is rewritten in the few places where Oniguruma reads Ruby's syntax differently.
std::string for_oniguruma(Machine& machine, std::string_view source);

// The answer is true only if the pattern cannot tell one digit from another.
bool is_digit_blind(std::string_view source, int options);

// This is `Regexp.escape`.
std::string escape_for_regexp(std::string_view string);

// A literal looks like `/source/i`.
std::string as_regexp_literal(std::string_view source, int options);

// A group looks like `(?i-mx:source)`.
std::string as_regexp_group(std::string_view source, int options);

}  // namespace pwc::frontend::pbc::strings
