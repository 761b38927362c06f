// One finding is written here for a person to read.

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "compiler/diagnostics/print/print.h"

namespace pwc::diagnostics {

// So many notes that are alike make one line.
constexpr std::size_t least_folded = 3;

class TextPrinter {
 public:
  TextPrinter(const source::Files& files, TextStyle style) : files_(files), style_(style) {}

  std::string in_full(const Diagnostic& found);

  // The line has the message and the place, and counts the others that it stands for.
  std::string one_line(const Diagnostic& found, std::size_t others);

  std::string help(std::string_view message) const;

  // This says whether a verbose style would have shown more.
  bool has_left_out() const { return has_left_out_; }

 private:
  // A colour holds the parameters of a terminal's "select graphic rendition".
  std::string paint(std::string_view colour, const std::string& text) const;

  std::string heading(const Diagnostic& found) const;
  std::string ending(source::Location location, std::size_t others);
  std::string source_lines(source::Location location, std::string_view colour,
                           std::string_view label, bool shows_line = true) const;

  const source::Files& files_;
  TextStyle style_;
  bool has_left_out_ = false;
};

}  // namespace pwc::diagnostics
