// Arithmetic between any two numbers is exact unless one of them is a Float.

#include <cmath>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::numbers {
namespace {

// At least one of the operands is not exact.
Value inexact(Call& call, Function on_floats) {
  return is_number(call[0]) ? lift(call, on_floats) : coerced(call);
}

bool has_integers(const Call& call) {
  return call.self.is<Integer>() && call[0].is<Integer>();
}

Value exact_result(const Call& call, Integer numerator, std::int64_t denominator) {
  if (has_integers(call)) {
    return numerator;
  }
  return make_ratio(call.machine, numerator, denominator);
}

Value float_plus(Call& call) {
  return Float::of(to_double(call.self) + to_double(call[0]));
}

Value plus(Call& call) {
  if (const std::optional<CommonDenominator> terms = align(call)) {
    return exact_result(call, sum(call.machine, terms->left, terms->right), terms->denominator);
  }
  return inexact(call, float_plus);
}

Value float_minus(Call& call) {
  return Float::of(to_double(call.self) - to_double(call[0]));
}

Value minus(Call& call) {
  if (const std::optional<CommonDenominator> terms = align(call)) {
    return exact_result(call, difference(call.machine, terms->left, terms->right),
                        terms->denominator);
  }
  return inexact(call, float_minus);
}

Value float_multiply(Call& call) {
  return Float::of(to_double(call.self) * to_double(call[0]));
}

Value multiply(Call& call) {
  if (has_integers(call)) {
    return product(call.machine, call.receiver<Integer>(), call.number(0));
  }

  const std::optional<Rational> left = as_ratio(call.self);
  const std::optional<Rational> right = as_ratio(call[0]);
  if (left && right) {
    return ratio_product(call.machine, *left, *right);
  }
  return inexact(call, float_multiply);
}

Value float_divide(Call& call) {
  return Float::of(to_double(call.self) / to_double(call[0]));
}

Value exact_divide(Call& call) {
  const std::optional<Rational> left = as_ratio(call.self);
  const std::optional<Rational> right = as_ratio(call[0]);

  if (left && right) {
    const Rational inverse = make_ratio(call.machine, right->denominator, right->numerator);
    return ratio_product(call.machine, *left, inverse);
  }
  return inexact(call, float_divide);
}

Value divide(Call& call) {
  if (has_integers(call)) {
    return quotient(call.machine, call.receiver<Integer>(), call.number(0));
  }
  return exact_divide(call);
}

Value fdiv(Call& call) {
  if (align(call) && !has_integers(call) && !is_equal(call.machine, call[0], 0)) {
    return call.machine.send(exact_divide(call), "to_f");
  }
  return inexact(call, float_divide);
}

Value float_floor_divide(Call& call) {
  if (to_double(call[0]) == 0) {
    raise_zero_division(call.machine);
  }
  return whole_part(call.machine, std::floor(to_double(call.self) / to_double(call[0])));
}

Value floor_divide(Call& call) {
  if (const std::optional<CommonDenominator> terms = align(call)) {
    return quotient(call.machine, terms->left, terms->right);
  }
  return inexact(call, float_floor_divide);
}

// The remainder has the sign of the divisor.
double floored_remainder(double dividend, double divisor) {
  const double rest = std::fmod(dividend, divisor);
  return divisor * rest < 0 ? rest + divisor : rest;
}

Value float_modulo(Call& call) {
  if (to_double(call[0]) == 0) {
    raise_zero_division(call.machine);
  }

  const double dividend = to_double(call.self);
  const double divisor = to_double(call[0]);
  if (call.self.is<Rational>()) {
    return Float::of(dividend - divisor * to_double(float_floor_divide(call)));
  }
  return Float::of(floored_remainder(dividend, divisor));
}

Value modulo(Call& call) {
  if (const std::optional<CommonDenominator> terms = align(call)) {
    return exact_result(call, modulus(call.machine, terms->left, terms->right), terms->denominator);
  }
  return inexact(call, float_modulo);
}

Value float_divmod(Call& call) {
  const double dividend = to_double(call.self);
  const double divisor = to_double(call[0]);
  if (divisor == 0) {
    raise_zero_division(call.machine);
  }

  if (call.self.is<Rational>()) {
    return call.machine.array({float_floor_divide(call), float_modulo(call)});
  }

  const double rest = std::fmod(dividend, divisor);
  const double truncated = std::isinf(dividend) ? dividend : (dividend - rest) / divisor;
  const double times = std::round(truncated) - (divisor * rest < 0 ? 1 : 0);

  return call.machine.array(
      {whole_part(call.machine, times), Float::of(floored_remainder(dividend, divisor))});
}

Value divmod(Call& call) {
  if (align(call)) {
    return call.machine.array({floor_divide(call), modulo(call)});
  }
  return inexact(call, float_divmod);
}

Value float_remainder(Call& call) {
  const double dividend = to_double(call.self);
  const double divisor = to_double(call[0]);
  const double rest = float_modulo(call).as<Float>()->expect_constant();

  if (rest == 0 || (dividend < 0) == (divisor < 0)) {
    return Float::of(rest);
  }
  return std::isinf(divisor) ? call.self : Float::of(rest - divisor);
}

Value truncated_remainder(Call& call) {
  const std::optional<CommonDenominator> terms = align(call);
  if (!terms) {
    return inexact(call, float_remainder);
  }

  Machine& machine = call.machine;
  const Integer rest =
      modulus(machine, magnitude(machine, terms->left), magnitude(machine, terms->right));
  const bool is_negative = machine.witness().less(terms->left, 0);

  return exact_result(call, is_negative ? difference(machine, 0, rest) : rest, terms->denominator);
}

Value constant_power(Call& call) {
  Machine& machine = call.machine;
  const std::optional<Rational> base = as_ratio(call.self);
  const std::optional<Rational> exponent = as_ratio(call[0]);

  if (base && exponent && exponent->denominator == 1) {
    const std::int64_t count = magnitude(machine, exponent->numerator).expect_constant();
    const std::int64_t top = power(machine, base->numerator.expect_constant(), count);
    const std::int64_t bottom = power(machine, base->denominator, count);

    const bool is_own_inverse = bottom == 1 && (top == 1 || top == -1);
    const bool is_inverted = exponent->numerator.expect_constant() < 0 && !is_own_inverse;
    return is_inverted ? make_ratio(machine, bottom, top) : exact_result(call, top, bottom);
  }

  const double real_base = to_double(call.self);
  const double real_exponent = to_double(call[0]);
  if (real_base < 0 && real_exponent != std::round(real_exponent)) {
    machine.refuse("this power is a complex number", "pwc has no complex numbers");
  }

  // The roots of 0 and 1 are the only ones that Ruby keeps exact.
  if (base && exponent && (real_base == 0 || real_base == 1)) {
    return real_exponent < 0 ? make_ratio(machine, 1, base->numerator) : *base;
  }
  return Float::of(std::pow(real_base, real_exponent));
}

Value raise_to(Call& call) {
  return inexact(call, constant_power);
}

Value float_negate(Call& call) {
  return Float::of(-to_double(call.self));
}

Value negate(Call& call) {
  if (const auto* integer = call.self.as<Integer>()) {
    return difference(call.machine, 0, *integer);
  }
  if (const auto* ratio = call.self.as<Rational>()) {
    return Rational{difference(call.machine, 0, ratio->numerator), ratio->denominator};
  }
  return lift(call, float_negate);
}

Value float_absolute(Call& call) {
  return Float::of(std::fabs(to_double(call.self)));
}

Value absolute(Call& call) {
  if (const auto* integer = call.self.as<Integer>()) {
    return magnitude(call.machine, *integer);
  }
  if (const auto* ratio = call.self.as<Rational>()) {
    return Rational{magnitude(call.machine, ratio->numerator), ratio->denominator};
  }
  return lift(call, float_absolute);
}

}  // namespace

Value coerced(Call& call) {
  Machine& machine = call.machine;
  const Value other = call[0];

  if (!machine.responds_to(other, "coerce")) {
    const ir::Text name = other.is<Symbol>() ? inspect(machine, other) : type_name(machine, other);
    machine.raise("TypeError", name + " can't be coerced into " + type_name(machine, call.self));
  }

  auto* pair = machine.send(other, "coerce", {call.self}).as<Array>();
  if (pair == nullptr || pair->items(machine).size() != 2) {
    machine.raise("TypeError", "coerce must return [x, y]");
  }

  const Machine::NestingLevel level(machine);
  const std::vector<Value> operands = pair->items(machine);
  return machine.send(operands[0], call.name, {operands[1]});
}

void add_operators(MethodTable& methods) {
  methods.add({
      {"+", plus, 1},
      {"-", minus, 1},
      {"*", multiply, 1},
      {"/", divide, 1},
      {"quo", exact_divide, 1},
      {"fdiv", fdiv, 1},
      {"div", floor_divide, 1},
      {"% modulo", modulo, 1},
      {"divmod", divmod, 1},
      {"remainder", truncated_remainder, 1},
      {"**", raise_to, 1},
      {"-@", negate},
      {"abs magnitude", absolute},
  });
}

}  // namespace pwc::frontend::pbc::numbers
