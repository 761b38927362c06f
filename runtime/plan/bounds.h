// Bounds tell what an expression can be over many moments, without a visit to each.

#pragma once

#include <cstdint>

#include "runtime/plan/expression.h"

namespace pwc::plan {

// No run gives a value outside these. Both ends are included.
struct Bounds {
  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;

  bool within(std::int64_t least, std::int64_t most) const { return least <= low && high <= most; }

  bool contains(std::int64_t value) const { return low <= value && value <= high; }

  bool is_known() const { return low != INT64_MIN && high != INT64_MAX; }

  bool is_point() const { return low == high; }
};

// The bounds of a result follow from those of the operands, and are unknown if it could wrap.
Bounds bounds_of(const Expressions& expressions, const Node& node, Bounds left, Bounds right);

// A region gives bounds for each variable.
struct Region {
  Bounds day;
  Bounds time;
  Bounds number;
  Bounds item;

  static Region at(const Moment& moment);
};

// These tighten as the region shrinks: within one year the months are known, and at one moment
// the value is.
Bounds bounds_over(const Expressions& expressions, NumberId number, const Region& region);

// `low` is above `high` when the span is empty all over the region.
Bounds item_bounds(const Expressions& expressions, const Span& span, const Region& region);

}  // namespace pwc::plan
