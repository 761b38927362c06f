// The classes of characters that Java's patterns have names for, as PCRE2 writes them between
// brackets.

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pwc::el {

// For the name in `\p{NAME}`. Nothing for one that is not known.
std::optional<std::string> java_class(std::string_view name, bool ignores_case);

// For the small letter of `\d`, `\h`, `\s`, `\v` or `\w`.
std::optional<std::string> java_shorthand(char letter);

}  // namespace pwc::el
