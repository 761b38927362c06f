// Java's patterns have names for some classes of characters. These give their members as PCRE2
// writes them between brackets.

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pwc::el {

// The name is that in `\p{NAME}`. The result is nothing for one that is not known.
std::optional<std::string> java_class(std::string_view name, bool ignores_case);

// `letter` is the small letter of `\d`, `\h`, `\s`, `\v` or `\w`.
std::optional<std::string> java_shorthand(char letter);

}  // namespace pwc::el
