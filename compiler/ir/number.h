#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "runtime/plan/bounds.h"
#include "runtime/plan/expression.h"

namespace pwc::ir {

// An integer that may depend on the run: an expression plus a constant. Most are only the
// constant, and cost nothing to make. Equal numbers are equal on every run.
struct Number {
  std::int64_t offset = 0;
  std::optional<plan::NumberId> base;

  Number() = default;

  // Implicit, so that constants mix freely with expressions.
  Number(std::int64_t constant) : offset(constant) {}

  Number(plan::NumberId expression, std::int64_t plus) : offset(plus), base(expression) {}

  bool is_constant() const { return !base; }

  bool operator==(const Number&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Number& number) {
    return Hash::combine(std::move(hash), number.offset, number.base);
  }
};

// The variables that an expression reads.
struct Variables {
  bool run = false;
  bool item = false;

  Variables operator|(Variables other) const { return {run || other.run, item || other.item}; }
};

using plan::Bounds;

}  // namespace pwc::ir
