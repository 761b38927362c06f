#pragma once

#include <algorithm>
#include <string_view>

namespace pwc::support {

// Spaces and control characters go from both ends, as they do in Java's `String.trim`.
constexpr std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](unsigned char byte) { return byte <= ' '; };

  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

// This takes the text up to a mark, and the mark. What is left of a text without one is empty.
constexpr std::string_view take_until(std::string_view& text, std::string_view mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + mark.size(), text.size()));
  return taken;
}

}  // namespace pwc::support
