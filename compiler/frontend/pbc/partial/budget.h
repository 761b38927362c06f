#pragma once

#include <cstdint>
#include <stop_token>
#include <utility>

#include "compiler/frontend/cancellation.h"

namespace pwc::frontend::pbc {

struct OverBudget {};

// A budget is the work that is left for the file being compiled, over all its dates.
class Budget {
 public:
  // Going through this many bytes, or through this many days of a column, counts as a step.
  static constexpr std::int64_t units_per_step = 16;

  // Copying, comparing or hashing this many bytes counts as a step too.
  static constexpr std::int64_t copied_bytes_per_step = 256;

  void reset(std::int64_t steps) { left_ = steps; }

  // After a request to stop, `spend` throws Cancelled.
  void watch(std::stop_token stop) { stop_ = std::move(stop); }

  std::int64_t left() const { return left_; }

  void spend(std::int64_t steps) {
    left_ -= steps;
    if (left_ < 0) {
      throw OverBudget{};
    }
    throw_if_cancelled(stop_);
  }

  // This does work that other files will share, and gives its steps back. Each file that uses the
  // result then spends as many.
  template <class Work>
  std::int64_t measure(Work work) {
    const std::int64_t before = left_;
    work();
    return before - std::exchange(left_, before);
  }

  // This is for places where nothing may be thrown. The next `spend` notices the debt.
  void owe(std::int64_t steps) { left_ -= steps; }

 private:
  std::int64_t left_ = INT64_MAX;
  std::stop_token stop_;
};

}  // namespace pwc::frontend::pbc
