// These write text so that a POSIX shell takes it as it is.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pwc::support {

// The result is for the inside of single quotes, where only the quote itself means something.
std::string escape_quotes(std::string_view text);

std::string in_quotes(std::string_view text);

// The word is in quotes only where it needs them.
std::string shell_word(std::string_view text);

// The words are joined as they would be typed into a shell.
std::string quote_words(const std::vector<std::string>& words);

}  // namespace pwc::support
