// This arithmetic on Integers and Rationals never wraps. It keeps the closed form when the bounds
// of the operands rule out an overflow, and is lifted otherwise.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::numbers {

[[noreturn]] void refuse_overflow(Machine& machine);
[[noreturn]] void raise_zero_division(Machine& machine);

Integer sum(Machine& machine, Integer left, Integer right);
Integer difference(Machine& machine, Integer left, Integer right);
Integer product(Machine& machine, Integer left, Integer right);
Integer magnitude(Machine& machine, Integer number);

// These round down, and raise ZeroDivisionError.
Integer quotient(Machine& machine, Integer left, Integer right);
Integer modulus(Machine& machine, Integer left, Integer right);

std::int64_t power(Machine& machine, std::int64_t base, std::int64_t exponent);

bool is_number(const Value& value);

// Only an Integer or a Rational gives a result.
std::optional<Rational> as_ratio(const Value& value);

// The denominator is pinned, and zero raises ZeroDivisionError.
Rational make_ratio(Machine& machine, Integer numerator, Integer denominator);

Rational ratio_product(Machine& machine, Rational left, Rational right);

// Two numerators over one denominator.
struct CommonDenominator {
  Integer left;
  Integer right;
  std::int64_t denominator = 1;
};

CommonDenominator align(Machine& machine, Rational left, Rational right);

// Nothing unless the call's receiver and first argument are both exact.
std::optional<CommonDenominator> align(const Call& call);

// `value` is a constant number.
double to_double(const Value& value);

// These raise FloatDomainError for NaN and the infinities. The first rounds towards zero.
std::int64_t whole_part(Machine& machine, double real);
Rational exact_ratio(Machine& machine, double real);

}  // namespace pwc::frontend::pbc::numbers
