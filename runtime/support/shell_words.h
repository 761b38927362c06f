// Text that a POSIX shell takes as it is.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pwc::support {

// For the inside of single quotes, where only the quote itself means something.
std::string escape_quotes(std::string_view text);

std::string in_quotes(std::string_view text);

// In quotes only where it needs them.
std::string shell_word(std::string_view text);

// As they would be typed into a shell.
std::string quote_words(const std::vector<std::string>& words);

}  // namespace pwc::support
