#pragma once

#include <cstdint>

namespace pwc::frontend::pbc {

struct OverBudget {};

// The work that is left for the file being compiled, over all its dates.
class Budget {
 public:
  // Going through this many bytes, or through this many days of a column, counts as a step.
  static constexpr std::int64_t units_per_step = 16;

  // And so does copying, comparing or hashing this many.
  static constexpr std::int64_t copied_bytes_per_step = 256;

  void reset(std::int64_t steps) { left_ = steps; }

  std::int64_t left() const { return left_; }

  void spend(std::int64_t steps) {
    left_ -= steps;
    if (left_ < 0) {
      throw OverBudget{};
    }
  }

  // Where nothing may be thrown. The next `spend` tells.
  void owe(std::int64_t steps) { left_ -= steps; }

 private:
  std::int64_t left_ = INT64_MAX;
};

}  // namespace pwc::frontend::pbc
