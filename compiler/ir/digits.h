#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/ir/algebra.h"

namespace pwc::ir {

constexpr std::int64_t power_of_ten(std::size_t exponent) {
  std::int64_t power = 1;
  for (std::size_t step = 0; step < exponent; ++step) {
    power *= 10;
  }
  return power;
}

// The result is what `count` digits spell, from the digit `first` on, in a number that is printed
// as `length` digits.
inline Number some_digits(Algebra& algebra, Number number, std::size_t length, std::size_t first,
                          std::size_t count) {
  if (first + count < length) {
    number = algebra.divide(number, power_of_ten(length - first - count));
  }
  return first > 0 ? algebra.modulo(number, power_of_ten(count)) : number;
}

}  // namespace pwc::ir
