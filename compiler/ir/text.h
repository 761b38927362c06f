#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::ir {

// These are the literal bytes of a text, as `Text::Hole::position` counts them. They are no value
// that the text has, so they can be measured and searched, but are no string.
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

// A string that may depend on the run: literal text with holes in it. Most have no hole, and are
// just their `std::string`. Equal texts are equal on every run.
//
// It gives a plain string only if it is one. `Witness::pin` makes it one, under a guard.
class Text {
 public:
  // A piece that is not a literal, and the byte of the literal text before which it stands.
  struct Hole {
    std::size_t position = 0;
    plan::Piece piece;

    bool operator==(const Hole&) const = default;
  };

  Text() = default;

  // Implicit, so that literals mix freely with expressions.
  Text(std::string literal) : literal_(std::move(literal)) {}

  Text(const char* literal) : literal_(literal) {}

  bool is_constant() const { return holes_.empty(); }

  // It is null if the text depends on the run.
  const std::string* constant() const { return is_constant() ? &literal_ : nullptr; }

  // This is for a text that was made of constants. It throws std::logic_error for any other.
  const std::string& expect_constant() const;

  Literals literals() const { return Literals(literal_); }

  const std::vector<Hole>& holes() const { return holes_; }

  // The literal text before hole `index`, back to the hole before it. One past the last hole
  // gives the rest.
  std::string_view literal_before(std::size_t index) const;

  // This gives the literal bytes from `begin` to `end`, with the holes among them and at both ends.
  Text slice(std::size_t begin, std::size_t end) const;

  // These tell how much memory it takes, and how much more it has room for.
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
