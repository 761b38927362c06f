#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "compiler/frontend/pbc/partial/witness.h"

namespace pwc::frontend::pbc {

// A number with this many digits cannot overflow.
constexpr int most_digits = 18;

// The width is how many digits a piece prints as, if bounds alone show that it is always the same.
std::optional<int> fixed_width(const Witness& witness, const plan::Piece& piece);

// A cursor reads a text with holes from left to right. A read that gives nothing does not move it.
class TextCursor {
 public:
  TextCursor(const Witness& witness, const ir::Text& text) : witness_(&witness), text_(&text) {}

  bool at_end() const { return literal().empty() && hole() == nullptr; }

  // The literal text runs up to the next hole.
  std::string_view literal() const;

  // The result is null unless a hole comes next.
  const plan::Piece* hole() const;

  void skip_bytes(std::size_t count) { position_ += count; }

  void skip_hole() { ++next_hole_; }

  // Exactly `width` digits are read, from one hole or from literal text.
  std::optional<ir::Number> read_digits(int width);

  // A date is read in the form YYYY-MM-DD.
  std::optional<ir::Number> read_date();

 private:
  bool read_dash();

  const Witness* witness_;
  const ir::Text* text_;
  std::size_t position_ = 0;
  std::size_t next_hole_ = 0;
};

}  // namespace pwc::frontend::pbc
