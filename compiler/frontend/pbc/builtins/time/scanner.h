#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/builtins/time/days.h"

namespace pwc::frontend::pbc::dates {

// The scanner reads a text from the left. It decides by where the digits are, never by which they
// are, so a number that depends on the date comes out as its expression.
class Scanner {
 public:
  Scanner(Machine& machine, const ir::Text& text);

  Machine& machine() const { return machine_; }

  // The shape is what is left of the text, with every digit written as 0.
  std::string_view shape() const { return std::string_view(shape_).substr(position_); }

  bool at_end() const { return shape().empty(); }

  std::size_t digits_ahead() const;
  std::size_t letters_ahead() const;

  // Each `take` moves on only if it finds what it is asked for.

  // `word` is in upper case, and matches either case.
  bool take(std::string_view word);

  bool take_one_of(std::string_view characters);
  bool take_spaces();

  // `count` digits are ahead.
  Number take_number(std::size_t count);

  // The name may be whole or abbreviated, and the result is its index.
  std::optional<std::int64_t> take_name(std::span<const std::string_view> names);

  // These pin what they read.
  std::string take_bytes(std::size_t count);
  std::int32_t take_nanoseconds(std::size_t count);

  // The zone is an offset or a name, in upper case, and empty if there is neither.
  std::string take_zone();

 private:
  ir::Text take_text(std::size_t count);

  Machine& machine_;
  ir::Text text_;
  std::string shape_;
  std::size_t position_ = 0;
};

}  // namespace pwc::frontend::pbc::dates
