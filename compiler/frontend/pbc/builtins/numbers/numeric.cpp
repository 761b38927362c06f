// Every number has these small methods.

#include <cmath>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"
#include "compiler/frontend/pbc/ruby/lift.h"

namespace pwc::frontend::pbc::numbers {
namespace {

Value same_number(Call& call) {
  return call.self;
}

Value imaginary_part(Call& /*call*/) {
  return 0;
}

Value is_real(Call& /*call*/) {
  return true;
}

Value is_integer(Call& call) {
  return call.self.is<Integer>();
}

Value float_infinity_sign(Call& call) {
  const double real = to_double(call.self);
  if (!std::isinf(real)) {
    return {};
  }
  return real < 0 ? -1 : 1;
}

Value infinity_sign(Call& call) {
  return call.self.is<Float>() ? lift(call, float_infinity_sign) : Value();
}

Value float_is_finite(Call& call) {
  return std::isfinite(to_double(call.self));
}

Value is_finite(Call& call) {
  return call.self.is<Float>() ? lift(call, float_is_finite) : Value(true);
}

Value square(Call& call) {
  return call.machine.send(call.self, "*", {call.self});
}

Value to_f(Call& call) {
  return Float::of(to_double(call.self));
}

Rational constant_ratio(const Call& call) {
  const std::optional<Rational> ratio = as_ratio(call.self);
  return ratio ? *ratio : exact_ratio(call.machine, to_double(call.self));
}

Value constant_to_r(Call& call) {
  return constant_ratio(call);
}

Value to_r(Call& call) {
  const std::optional<Rational> ratio = as_ratio(call.self);
  return ratio ? *ratio : lift(call, constant_to_r);
}

Value constant_numerator(Call& call) {
  return constant_ratio(call).numerator;
}

Value numerator(Call& call) {
  const std::optional<Rational> ratio = as_ratio(call.self);
  return ratio && ratio->denominator == 1 ? ratio->numerator : lift(call, constant_numerator);
}

Value constant_denominator(Call& call) {
  return constant_ratio(call).denominator;
}

Value denominator(Call& call) {
  const std::optional<Rational> ratio = as_ratio(call.self);
  return ratio && ratio->denominator == 1 ? 1 : lift(call, constant_denominator);
}

Value coerce(Call& call) {
  Machine& machine = call.machine;
  const std::optional<Rational> other = as_ratio(call[0]);

  if (call.self.is<Integer>() && call[0].is<Integer>()) {
    return machine.array({call[0], call.self});
  }
  if (call.self.is<Rational>() && other) {
    return machine.array({*other, call.self});
  }
  return machine.array({machine.send({}, "Float", {call[0]}), machine.send(call.self, "to_f")});
}

}  // namespace

void add_numeric(MethodTable& methods) {
  methods.add({
      {"+@ dup clone real conj conjugate", same_number},
      {"imag imaginary", imaginary_part},
      {"real?", is_real},
      {"integer?", is_integer},
      {"infinite?", infinity_sign},
      {"finite?", is_finite},
      {"abs2", square},
      {"to_f", to_f, 0, Trait::Pure},
      {"to_r", to_r},
      {"numerator", numerator},
      {"denominator", denominator},
      {"coerce", coerce, 1},
  });
}

}  // namespace pwc::frontend::pbc::numbers
