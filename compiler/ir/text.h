#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::ir {

// The literal bytes of a text are what `Text::Hole::position` counts. They are no value that the
// text has, so they can be measured and searched, but are no string.
class Literals : private std::string_view {
 public:
  explicit Literals(std::string_view bytes) : std::string_view(bytes) {}

  using std::string_view::empty;
  using std::string_view::find;
  using std::string_view::find_first_of;
  using std::string_view::rfind;
  using std::string_view::size;
  using std::string_view::operator[];

  template <class Test>
  bool all_of(Test test) const {
    return std::all_of(begin(), end(), test);
  }
};

// A text is a string that may depend on the run: literal bytes with holes among them. Most have no
// hole, and are just their `std::string`. Equal texts are equal on every run.
//
// It gives a plain string only if it is one. `Witness::pin` makes it one, under a guard.
class Text {
 public:
  // A hole is a piece that is not a literal. It stands before the literal byte at `position`.
  struct Hole {
    std::size_t position = 0;
    plan::Piece piece;

    bool operator==(const Hole&) const = default;
  };

  Text() = default;

  // The conversions are implicit, so that literals mix freely with expressions.
  Text(std::string literal) : literal_(std::move(literal)) {}

  Text(const char* literal) : literal_(literal) {}

  bool is_constant() const { return holes_.empty(); }

  // The result is null if the text depends on the run.
  const std::string* constant() const { return is_constant() ? &literal_ : nullptr; }

  // The text must have been made of constants. Any other causes a std::logic_error.
  const std::string& expect_constant() const;

  Literals literals() const { return Literals(literal_); }

  const std::vector<Hole>& holes() const { return holes_; }

  // The literal before hole `index` reaches back to the previous hole. An index one past the last
  // hole gives the rest.
  std::string_view literal_before(std::size_t index) const;

  // A slice has the literal bytes from `begin` to `end`, and the holes among them and at both ends.
  Text slice(std::size_t begin, std::size_t end) const;

  // A text takes `bytes` of memory, and has room for `spare_bytes` more.
  std::size_t bytes() const { return literal_.size() + holes_.size() * sizeof(Hole); }

  std::size_t spare_bytes() const { return literal_.capacity() - literal_.size(); }

  Text& append(const Text& other);
  Text& append_literal(std::string_view literal);
  Text& append_hole(const plan::Piece& piece);

  bool operator==(const Text&) const = default;

 private:
  friend class WithoutHoles;

  std::string literal_;
  std::vector<Hole> holes_;
};

inline Text operator+(Text left, const Text& right) {
  left.append(right);
  return left;
}

}  // namespace pwc::ir
