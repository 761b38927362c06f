// Where a name cannot be worked out, a pattern says what is known of it. It is of the kind that
// `ir::MissingJobs` has.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/ruby/value.h"

namespace pwc::frontend::pbc {

using NamePatterns = std::vector<std::string>;

// The result stands for what a function or a global of that name gives.
std::string pattern_for_word(std::string_view word);

// The text is the inside of a string, and may have `#{...}` in it.
std::string pattern_for_text(std::string_view text);

// A list gives the patterns of all its names.
NamePatterns patterns_for_value(const Value& value);

}  // namespace pwc::frontend::pbc
