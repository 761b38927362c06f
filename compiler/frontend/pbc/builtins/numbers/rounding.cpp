#include <algorithm>
#include <cmath>
#include <string>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::numbers {
namespace {

// `HalfUp` goes away from zero, and `HalfDown` towards it.
enum class Mode : std::uint8_t { Floor, Ceiling, Truncate, HalfUp, HalfDown, HalfEven };

Integer nearest(Machine& machine, Rational ratio, Mode mode) {
  ir::Algebra& algebra = machine.algebra();
  const Integer is_below_zero = algebra.less(ratio.numerator, 0);

  // A half is added and the terms are doubled, so that rounding down sends a tie upwards.
  const Integer top = sum(machine, product(machine, ratio.numerator, 2), ratio.denominator);
  const Integer bottom = product(machine, ratio.denominator, 2);

  if (mode == Mode::HalfUp) {
    return quotient(machine, difference(machine, top, is_below_zero), bottom);
  }
  if (mode == Mode::HalfDown) {
    return quotient(machine, sum(machine, top, algebra.subtract(is_below_zero, 1)), bottom);
  }

  const Integer upper = quotient(machine, top, bottom);
  const Integer is_tie = algebra.equal(algebra.modulo(top, bottom), 0);
  return difference(machine, upper, algebra.multiply(is_tie, algebra.modulo(upper, 2)));
}

Integer to_whole(Machine& machine, Rational ratio, Mode mode) {
  if (ratio.denominator == 1) {
    return ratio.numerator;
  }

  Integer bias = 0;
  if (mode == Mode::Ceiling) {
    bias = ratio.denominator - 1;
  } else if (mode == Mode::Truncate) {
    bias = product(machine, machine.algebra().less(ratio.numerator, 0), ratio.denominator - 1);
  } else if (mode != Mode::Floor) {
    return nearest(machine, ratio, mode);
  }
  return quotient(machine, sum(machine, ratio.numerator, bias), ratio.denominator);
}

Value round_exact(Machine& machine, Rational ratio, std::int64_t places, Mode mode) {
  const std::int64_t scale = power(machine, 10, magnitude(machine, places).expect_constant());

  if (places > 0) {
    const Integer units = to_whole(machine, ratio_product(machine, ratio, {scale}), mode);
    return make_ratio(machine, units, scale);
  }
  const Integer units = to_whole(machine, ratio_product(machine, ratio, {1, scale}), mode);
  return product(machine, units, scale);
}

// The result is `real * scale` as a whole number. That product is inexact, so the candidates are
// divided again and held against `real`, which makes 2.675 a tie as it is written.
double nearest_units(double real, double scale, Mode mode) {
  const double size = std::fabs(real);
  double units = std::round(size * scale);

  if (mode == Mode::HalfUp) {
    units += (units + 0.5) / scale <= size ? 1 : 0;
  } else if (mode == Mode::HalfDown) {
    units -= (units - 0.5) / scale >= size ? 1 : 0;
  } else {
    const double below = std::floor(size * scale);
    const double fraction = size * scale - below;
    const bool is_tie = fraction == 0.5 || (fraction < 0.5 && (below + 0.5) / scale <= size);
    units = is_tie ? below + std::fmod(below, 2) : units;
  }
  return std::copysign(units, real);
}

double scaled_units(double real, double scale, Mode mode) {
  if (mode == Mode::Floor) {
    const double units = std::floor(real * scale);
    return (units + 1) / scale > real ? units : units + 1;
  }
  return mode == Mode::Ceiling ? std::ceil(real * scale) : nearest_units(real, scale, mode);
}

double round_fraction(Machine& machine, double real, std::int64_t places, Mode mode) {
  constexpr int float_digits = 17;
  constexpr int max_places = 14;

  int exponent = 0;
  std::frexp(real, &exponent);

  // This is how Ruby estimates whether the number has that many places at all.
  const int whole_digits = exponent > 0 ? exponent / 4 : exponent / 3 - 1;
  if (real == 0 || !std::isfinite(real) || places >= float_digits - whole_digits) {
    return real;
  }

  const bool leaves_zero = mode == (real < 0 ? Mode::Floor : Mode::Ceiling);
  if (!leaves_zero && places < -(exponent / 4)) {
    return 0;
  }
  if (places > max_places) {
    machine.refuse("pwc rounds a Float to at most 14 places", "use `format` to print more");
  }

  const double scale = std::pow(10.0, static_cast<double>(places));
  return scaled_units(real, scale, mode) / scale;
}

// The call's arguments are the places and the mode.
Value round_float(Call& call) {
  Machine& machine = call.machine;
  const double real = to_double(call.self);
  const std::int64_t places = call.integer(0);
  auto mode = static_cast<Mode>(call.integer(1));

  if (mode == Mode::Truncate) {
    mode = std::signbit(real) ? Mode::Ceiling : Mode::Floor;
  }
  if (places > 0) {
    return Float::of(round_fraction(machine, real, places, mode));
  }

  const bool drops_fraction = places < 0 && mode >= Mode::HalfUp;
  const bool is_whole = !std::isfinite(real) || real == std::trunc(real);
  const double whole = drops_fraction || is_whole ? real : scaled_units(real, 1, mode);
  return round_exact(machine, {whole_part(machine, whole)}, places, mode);
}

Value round_by(Call& call, Mode mode) {
  const std::int64_t places = call.size() > 0 ? call.integer(0) : 0;

  if (call.self.is<Integer>() && places >= 0) {
    return call.self;
  }
  if (const std::optional<Rational> ratio = as_ratio(call.self)) {
    return round_exact(call.machine, *ratio, places, mode);
  }

  Call plain{call.machine, call.self, "round", {places, static_cast<int>(mode)}};
  return lift(plain, round_float);
}

Mode tie_mode(Machine& machine, const Value& half) {
  const std::string name = half.is_nil() ? "up" : machine.witness().pin(to_text(machine, half));

  if (name == "up") {
    return Mode::HalfUp;
  }
  if (name == "down") {
    return Mode::HalfDown;
  }
  if (name != "even") {
    machine.raise("ArgumentError", "invalid rounding mode: " + name);
  }
  return Mode::HalfEven;
}

Value round_to_nearest(Call& call) {
  const Mode mode = tie_mode(call.machine, call.take_keywords({"half"}).front());

  if (call.size() > 1) {
    call.machine.raise("ArgumentError", "wrong number of arguments (given 2, expected 0..1)");
  }
  return round_by(call, mode);
}

Value round_down(Call& call) {
  return round_by(call, Mode::Floor);
}

Value round_up(Call& call) {
  return round_by(call, Mode::Ceiling);
}

Value round_to_zero(Call& call) {
  return round_by(call, Mode::Truncate);
}

}  // namespace

void add_rounding(MethodTable& methods) {
  methods.add({
      {"round", round_to_nearest, {0, 2}},
      {"floor", round_down, {0, 1}},
      {"ceil", round_up, {0, 1}},
      {"truncate", round_to_zero, {0, 1}},
      {"to_i to_int", round_to_zero},
  });
}

}  // namespace pwc::frontend::pbc::numbers
