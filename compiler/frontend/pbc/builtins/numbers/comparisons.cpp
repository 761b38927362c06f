#include <cmath>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::numbers {
namespace {

// A double cannot hold every Integer.
long double widened(const Value& value) {
  if (const auto* integer = value.as<Integer>()) {
    return static_cast<long double>(integer->expect_constant());
  }
  return to_double(value);
}

// The name of the call says which relation is meant.
Value float_relation(Call& call) {
  const long double left = widened(call.self);
  const long double right = widened(call[0]);

  if (left < right) {
    return call.name.starts_with('<');
  }
  if (left > right) {
    return call.name.starts_with('>');
  }
  return left == right && call.name.ends_with('=');
}

[[noreturn]] void raise_incomparable(const Call& call) {
  Machine& machine = call.machine;
  const Value other = call[0];

  const ir::Text name = other.is<Symbol>() ? inspect(machine, other) : type_name(machine, other);
  machine.raise("ArgumentError",
                "comparison of " + type_name(machine, call.self) + " with " + name + " failed");
}

bool can_coerce(const Call& call) {
  return call[0].is<Instance>() && call.machine.responds_to(call[0], "coerce");
}

Value relation(Call& call) {
  if (can_coerce(call)) {
    return coerced(call);
  }
  if (!is_number(call[0])) {
    raise_incomparable(call);
  }

  const std::optional<CommonDenominator> terms = align(call);
  if (!terms) {
    return lift(call, float_relation);
  }

  Witness& witness = call.machine.witness();
  if (call.name == "<" || call.name == ">=") {
    return witness.less(terms->left, terms->right) == (call.name == "<");
  }
  return witness.less(terms->right, terms->left) == (call.name == ">");
}

Value equals(Call& call) {
  if (const std::optional<CommonDenominator> terms = align(call)) {
    return call.machine.witness().equal(terms->left, terms->right);
  }
  if (is_number(call[0])) {
    return lift(call, float_relation);
  }

  const Machine::NestingLevel level(call.machine);
  return call[0].is<Instance>() && call.machine.send(call[0], "==", {call.self}).is_truthy();
}

Value equals_in_kind(Call& call) {
  const bool is_same_class = &call.machine.class_of(call.self) == &call.machine.class_of(call[0]);
  return is_same_class && call.machine.send(call.self, "==", {call[0]}).is_truthy();
}

Value float_order(Call& call) {
  const long double left = widened(call.self);
  const long double right = widened(call[0]);

  if (std::isunordered(left, right)) {
    return {};
  }
  return static_cast<int>(left > right) - static_cast<int>(left < right);
}

Value order(Call& call) {
  if (const std::optional<CommonDenominator> terms = align(call)) {
    ir::Algebra& algebra = call.machine.algebra();
    return algebra.subtract(algebra.less(terms->right, terms->left),
                            algebra.less(terms->left, terms->right));
  }
  if (is_number(call[0])) {
    return lift(call, float_order);
  }
  return can_coerce(call) ? coerced(call) : Value();
}

Value is_zero(Call& call) {
  return call.machine.send(call.self, "==", {0});
}

Value nonzero(Call& call) {
  return is_zero(call).is_truthy() ? Value() : call.self;
}

Value is_positive(Call& call) {
  return call.machine.send(call.self, ">", {0});
}

Value is_negative(Call& call) {
  return call.machine.send(call.self, "<", {0});
}

// Integers need no guard.
Value limited(Machine& machine, const Value& value, const Value& limit, bool is_upper) {
  if (limit.is_nil()) {
    return value;
  }

  if (value.is<Integer>() && limit.is<Integer>()) {
    const Integer left = *value.as<Integer>();
    const Integer right = *limit.as<Integer>();
    ir::Algebra& algebra = machine.algebra();
    return tabulated_if_costly(
        machine, is_upper ? algebra.minimum(left, right) : algebra.maximum(left, right));
  }

  const bool is_past =
      is_upper ? is_greater(machine, value, limit) : is_less(machine, value, limit);
  return is_past ? limit : value;
}

Value clamp(Call& call) {
  Machine& machine = call.machine;
  const auto [low, high] = clamp_limits(call);

  return limited(machine, limited(machine, call.self, low, false), high, true);
}

}  // namespace

void add_comparisons(MethodTable& methods) {
  methods.add({
      {"< <= > >=", relation, 1},
      {"== ===", equals, 1},
      {"eql?", equals_in_kind, 1},
      {"<=>", order, 1},
      {"zero?", is_zero},
      {"nonzero?", nonzero},
      {"positive?", is_positive},
      {"negative?", is_negative},
      {"clamp", clamp, {1, 2}},
  });
}

}  // namespace pwc::frontend::pbc::numbers
