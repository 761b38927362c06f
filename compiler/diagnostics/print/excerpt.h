// These functions make source text fit for a terminal.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pwc::diagnostics {

// An excerpt is one line, cut to a readable length, with the terminal cells that a part of it
// takes.
struct Excerpt {
  std::string text;
  std::size_t cells_before = 0;

  // At least one cell is marked.
  std::size_t cells_marked = 1;
};

// `first` and `end` count the characters of the line from 0, and may lie past its end.
Excerpt make_excerpt(std::string_view line, std::size_t first, std::size_t end);

// Whatever would steer a terminal is taken out. Line ends and tabs stay.
std::string printable(std::string_view text);

}  // namespace pwc::diagnostics
