#include "compiler/frontend/pbc/builtins/numbers/exact.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "compiler/frontend/pbc/ruby/lift.h"

namespace pwc::frontend::pbc::numbers {
namespace {

__extension__ using Wide = __int128;

bool fits(Wide low, Wide high) {
  return low >= INT64_MIN && high <= INT64_MAX;
}

// `function` is the operation that could not show that its result fits. It is asked again for each
// day, on constants, whose bounds are exact.
Integer day_by_day(Machine& machine, std::string_view name, Function function, Integer left,
                   Integer right) {
  if (left.is_constant() && right.is_constant()) {
    refuse_overflow(machine);
  }

  Call call{machine, left, name, {right}};
  return *lift(call, function).as<Integer>();
}

template <Integer (*operation)(Machine&, Integer, Integer)>
Value as_method(Call& call) {
  return operation(call.machine, call.receiver<Integer>(), call.number(0));
}

void expect_divisor(Machine& machine, Integer divisor) {
  if (machine.witness().bounds(divisor).contains(0) && machine.witness().equal(divisor, 0)) {
    raise_zero_division(machine);
  }
}

void expect_finite(Machine& machine, double real) {
  if (std::isnan(real)) {
    machine.raise("FloatDomainError", "NaN");
  }
  if (std::isinf(real)) {
    machine.raise("FloatDomainError", real < 0 ? "-Infinity" : "Infinity");
  }
}

// The denominator is positive.
Rational reduced(Integer numerator, std::int64_t denominator) {
  const std::optional<std::int64_t> constant = numerator.constant();
  if (!constant) {
    return {numerator, denominator};
  }

  const std::int64_t common = std::gcd(*constant % denominator, denominator);
  return {*constant / common, denominator / common};
}

}  // namespace

void refuse_overflow(Machine& machine) {
  machine.refuse("this number does not fit in 64 bits",
                 "pwc has no big integers: keep such a number in a string or a Float");
}

void raise_zero_division(Machine& machine) {
  machine.raise("ZeroDivisionError", "divided by 0");
}

Integer sum(Machine& machine, Integer left, Integer right) {
  const ir::Bounds first = machine.witness().bounds(left);
  const ir::Bounds second = machine.witness().bounds(right);

  if (!fits(Wide{first.low} + second.low, Wide{first.high} + second.high)) {
    return day_by_day(machine, "+", as_method<sum>, left, right);
  }
  return tabulated_if_costly(machine, machine.algebra().add(left, right));
}

Integer difference(Machine& machine, Integer left, Integer right) {
  const ir::Bounds first = machine.witness().bounds(left);
  const ir::Bounds second = machine.witness().bounds(right);

  if (!fits(Wide{first.low} - second.high, Wide{first.high} - second.low)) {
    return day_by_day(machine, "-", as_method<difference>, left, right);
  }
  return tabulated_if_costly(machine, machine.algebra().subtract(left, right));
}

Integer product(Machine& machine, Integer left, Integer right) {
  const ir::Bounds first = machine.witness().bounds(left);
  const ir::Bounds second = machine.witness().bounds(right);
  const auto [low, high] =
      std::minmax({Wide{first.low} * second.low, Wide{first.low} * second.high,
                   Wide{first.high} * second.low, Wide{first.high} * second.high});

  if (!fits(low, high)) {
    return day_by_day(machine, "*", as_method<product>, left, right);
  }
  return tabulated_if_costly(machine, machine.algebra().multiply(left, right));
}

Integer magnitude(Machine& machine, Integer number) {
  if (machine.witness().bounds(number).low >= 0) {
    return number;
  }
  return tabulated_if_costly(machine,
                             machine.algebra().maximum(number, difference(machine, 0, number)));
}

Integer quotient(Machine& machine, Integer left, Integer right) {
  expect_divisor(machine, right);

  const Witness& witness = machine.witness();
  if (witness.bounds(left).contains(INT64_MIN) && witness.bounds(right).contains(-1)) {
    return day_by_day(machine, "/", as_method<quotient>, left, right);
  }
  return tabulated_if_costly(machine, machine.algebra().divide(left, right));
}

Integer modulus(Machine& machine, Integer left, Integer right) {
  expect_divisor(machine, right);
  return tabulated_if_costly(machine, machine.algebra().modulo(left, right));
}

std::int64_t power(Machine& machine, std::int64_t base, std::int64_t exponent) {
  std::int64_t result = 1;

  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) {
      result = product(machine, result, base).expect_constant();
    }
    if (exponent > 1) {
      base = product(machine, base, base).expect_constant();
    }
  }
  return result;
}

bool is_number(const Value& value) {
  return value.is<Integer>() || value.is<Float>() || value.is<Rational>();
}

std::optional<Rational> as_ratio(const Value& value) {
  if (const auto* integer = value.as<Integer>()) {
    return Rational{*integer};
  }
  if (const auto* ratio = value.as<Rational>()) {
    return reduced(ratio->numerator, ratio->denominator);
  }
  return std::nullopt;
}

Rational make_ratio(Machine& machine, Integer numerator, Integer denominator) {
  const std::int64_t divisor = machine.witness().pin(denominator);

  if (divisor == 0) {
    raise_zero_division(machine);
  }
  if (divisor < 0) {
    return reduced(difference(machine, 0, numerator),
                   difference(machine, 0, divisor).expect_constant());
  }
  return reduced(numerator, divisor);
}

Rational ratio_product(Machine& machine, Rational left, Rational right) {
  // Cancelling first keeps the terms small, and makes `days * 24` whole when it can be.
  const Rational first = reduced(left.numerator, right.denominator);
  const Rational second = reduced(right.numerator, left.denominator);

  return reduced(product(machine, first.numerator, second.numerator),
                 product(machine, first.denominator, second.denominator).expect_constant());
}

CommonDenominator align(Machine& machine, Rational left, Rational right) {
  if (left.denominator == right.denominator) {
    return {left.numerator, right.numerator, left.denominator};
  }

  const std::int64_t common = std::gcd(left.denominator, right.denominator);
  return {product(machine, left.numerator, right.denominator / common),
          product(machine, right.numerator, left.denominator / common),
          product(machine, left.denominator, right.denominator / common).expect_constant()};
}

std::optional<CommonDenominator> align(const Call& call) {
  const std::optional<Rational> left = as_ratio(call.self);
  const std::optional<Rational> right = as_ratio(call[0]);

  if (!left || !right) {
    return std::nullopt;
  }
  return align(call.machine, *left, *right);
}

double to_double(const Value& value) {
  if (const std::optional<Rational> ratio = as_ratio(value)) {
    return static_cast<double>(ratio->numerator.expect_constant()) /
           static_cast<double>(ratio->denominator);
  }
  return value.as<Float>()->expect_constant();
}

std::int64_t whole_part(Machine& machine, double real) {
  expect_finite(machine, real);

  if (real < -0x1p63 || real >= 0x1p63) {
    refuse_overflow(machine);
  }
  return static_cast<std::int64_t>(real);
}

Rational exact_ratio(Machine& machine, double real) {
  if (std::isnan(real) || real == std::trunc(real)) {
    return {whole_part(machine, real)};
  }

  constexpr int precision = std::numeric_limits<double>::digits;
  int exponent = 0;
  const auto mantissa =
      static_cast<std::int64_t>(std::ldexp(std::frexp(real, &exponent), precision));
  const int zeros = std::countr_zero(static_cast<std::uint64_t>(mantissa));

  return {mantissa >> zeros, power(machine, 2, precision - exponent - zeros)};
}

}  // namespace pwc::frontend::pbc::numbers
