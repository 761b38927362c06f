#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::ir {

// A string that may depend on the run: literal text with holes in it. Most have no hole, and are
// just their `std::string`. Equal texts are equal on every run.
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

  // The whole text when it is constant.
  const std::string& literal() const { return literal_; }

  const std::vector<Hole>& holes() const { return holes_; }

  // The literal text before hole `index`, back to the hole before it. One past the last hole
  // gives the rest.
  std::string_view literal_before(std::size_t index) const;

  Text& append(const Text& other);
  Text& append_literal(std::string_view literal);
  Text& append_hole(const plan::Piece& piece);

  bool operator==(const Text&) const = default;

 private:
  std::string literal_;
  std::vector<Hole> holes_;
};

inline Text operator+(Text left, const Text& right) {
  left.append(right);
  return left;
}

}  // namespace pwc::ir
