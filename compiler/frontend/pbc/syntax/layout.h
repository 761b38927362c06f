// Indentation means nothing to Ruby. But where code does not parse, it shows what its author meant.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/frontend/pbc/syntax/mistake.h"

namespace pwc::frontend::pbc::syntax {

struct Line {
  // The place and the text leave out the blanks at both ends.
  Place place;
  std::string_view text;

  int indentation = 0;

  std::string_view first_word() const;

  // The line starts with `}` or `end`.
  bool closes_block() const;

  // The line starts with `else`, `when`, `rescue` or the like.
  bool continues_block() const;

  // The result is what opens a block here, such as "{", "do" or "if". It is empty if nothing does.
  std::string_view block_opener() const;

  // The line cannot be a part of a statement with that indentation, nor of a text in one.
  bool leaves_statement(int outer_indentation) const;
};

class Layout {
 public:
  explicit Layout(std::string_view text) : text_(text) {}

  Line line_at(std::uint32_t offset) const;

  // Only blanks stand before the offset on its line.
  bool starts_line(std::uint32_t offset) const;

  // The margin is the blanks with which the offset's line starts.
  std::string_view margin_before(std::uint32_t offset) const;

  // Blank lines and comments are passed over.
  std::optional<Line> next(const Line& line) const;
  std::optional<Line> previous(const Line& line) const;

  // A heredoc's opener starts at the offset. A terminator that is meant for a later heredoc of the
  // same name does not count.
  bool is_unterminated(std::uint32_t opener) const;

  // The result is the last line that seems meant for the heredocs that open on this one, if any do.
  Line after_heredocs(const Line& line) const;

 private:
  struct HeredocEnd {
    Line last_line;
    bool is_terminated = false;
  };

  // The body starts after the line `before`. There is no result if the text is no opener.
  std::optional<HeredocEnd> heredoc_end(std::uint32_t opener, const Line& before) const;

  std::optional<Line> following(const Line& line) const;
  Line guess_heredoc_end(std::string_view name, int indentation, const Line& before) const;

  std::string_view text_;
};

}  // namespace pwc::frontend::pbc::syntax
