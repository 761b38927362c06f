#include "runtime/support/shell_words.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

namespace pwc::support {

std::string escape_quotes(std::string_view text) {
  return absl::StrReplaceAll(std::string(text), {{"'", R"('\'')"}});
}

std::string in_quotes(std::string_view text) {
  return "'" + escape_quotes(text) + "'";
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char byte) {
    return absl::ascii_isalnum(byte) || absl::StrContains("%+,-./:=@_", byte);
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? std::string(text) : in_quotes(text);
}

std::string quote_words(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "" : " ";
    line += shell_word(word);
  }
  return line;
}

}  // namespace pwc::support
