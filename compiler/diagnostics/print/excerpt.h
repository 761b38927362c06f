// Source text as a terminal shows it.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pwc::diagnostics {

// One line, cut to a readable length, and the terminal cells that a part of it takes.
struct Excerpt {
  std::string text;
  std::size_t cells_before = 0;

  // At least 1.
  std::size_t cells_marked = 1;
};

// `first` and `end` count the characters of the line from 0, and may lie past its end.
Excerpt make_excerpt(std::string_view line, std::size_t first, std::size_t end);

// The text without what would steer a terminal. Line ends and tabs stay.
std::string printable(std::string_view text);

}  // namespace pwc::diagnostics
