#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/syntax/code.h"
#include "compiler/frontend/pbc/syntax/mistake.h"

namespace pwc::frontend::pbc::syntax {

// The cursor is the lexer's position in the code.
class Cursor {
 public:
  explicit Cursor(const Code& code) : code_(code), text_(code.text) {}

  std::uint32_t offset() const { return offset_; }

  bool at_end() const { return offset_ >= text_.size(); }

  bool at_line_start() const { return offset_ == 0 || text_[offset_ - 1] == '\n'; }

  // Peeking past the end gives zero.
  char peek(std::size_t ahead = 0) const {
    return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0';
  }

  std::string_view rest() const { return text_.substr(offset_); }

  std::string_view rest_of_line() const { return rest().substr(0, rest().find('\n')); }

  bool at(std::string_view text) const { return rest().starts_with(text); }

  std::string_view text(Place place) const { return text_at(code_, place); }

  Place ahead(std::size_t size) const {
    return {offset_, offset_ + static_cast<std::uint32_t>(size)};
  }

  Place since(std::uint32_t begin) const { return {begin, offset_}; }

  // The move must stay within a line.
  Place take(std::size_t size) {
    const Place place = ahead(size);
    offset_ = place.end;
    return place;
  }

  // A step moves over one byte. After a line end come the lines that no heredoc has taken.
  void step();

  void skip_spaces();
  void skip_line();

  // The name starts so many bytes ahead, and its size leaves out any `?` or `!`. A character that
  // only looks like punctuation is a mistake, and a hole is thrown as a `BareHole`.
  std::size_t name_size(std::size_t start = 0) const;

  std::optional<std::size_t> hole(std::size_t ahead = 0) const;

  // If a hole is next, it is thrown as a `BareHole`.
  void refuse_hole(std::size_t ahead = 0) const;

  // A heredoc's body is read as soon as its opener is, and then the opener's line goes on.
  void enter_heredoc();
  void leave_heredoc(std::uint32_t after_opener);

  [[noreturn]] void fail(Place place, std::string message, std::string help = {}) const;
  [[noreturn]] void fail_on_character(std::size_t start = 0) const;

 private:
  const Code& code_;
  std::string_view text_;
  std::uint32_t offset_ = 0;

  // The next line starts here, if heredocs began on this one.
  std::optional<std::uint32_t> after_heredocs_;
};

}  // namespace pwc::frontend::pbc::syntax
