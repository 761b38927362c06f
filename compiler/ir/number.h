#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <utility>

#include "runtime/plan/bounds.h"
#include "runtime/plan/expression.h"

namespace pwc::ir {

// A number is an integer that may depend on the run: an expression plus a constant. Most are only
// the constant, and cost nothing to make. Equal numbers are equal on every run.
//
// It gives a plain integer only if it is one. `Witness::pin` makes it one, under a guard.
class Number {
 public:
  Number() = default;

  // The conversion is implicit, so that constants mix freely with expressions.
  Number(std::int64_t constant) : offset_(constant) {}

  Number(plan::NumberId expression, std::int64_t plus) : offset_(plus), base_(expression) {}

  bool is_constant() const { return !base_; }

  // The result is empty if the number depends on the run.
  std::optional<std::int64_t> constant() const {
    return base_ ? std::nullopt : std::optional(offset_);
  }

  // The number must have been made of constants. Any other causes a std::logic_error.
  std::int64_t expect_constant() const {
    if (base_) {
      throw std::logic_error("a number that depends on the run was taken for a constant");
    }
    return offset_;
  }

  // The number is the sum of these two. The term of a constant is 0.
  Number term() const { return base_ ? Number(*base_, 0) : Number(); }

  Number addend() const { return offset_; }

  bool operator==(const Number&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Number& number) {
    return Hash::combine(std::move(hash), number.offset_, number.base_);
  }

 private:
  friend class Algebra;
  friend class Importer;

  std::int64_t offset_ = 0;
  std::optional<plan::NumberId> base_;
};

// The flags say which variables an expression reads.
struct Variables {
  bool run = false;
  bool item = false;

  Variables operator|(Variables other) const { return {run || other.run, item || other.item}; }
};

using plan::Bounds;

}  // namespace pwc::ir
