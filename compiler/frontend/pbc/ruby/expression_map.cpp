#include "compiler/frontend/pbc/ruby/expression_map.h"

#include <numeric>

namespace pwc::frontend::pbc {
namespace {

Rational in_lowest_terms(Rational ratio) {
  const std::optional<std::int64_t> numerator = ratio.numerator.constant();
  if (!numerator) {
    return ratio;
  }

  const std::int64_t divisor = std::gcd(*numerator, ratio.denominator);
  return {*numerator / divisor, ratio.denominator / divisor};
}

Value map_collection(Machine& machine, const Value& value, const ExpressionMap& map) {
  const Machine::NestingLevel level(machine);

  if (const auto* range = value.as<Range>()) {
    const Value first = map_expressions(machine, range->first, map);
    return machine.make<Range>(first, map_expressions(machine, range->last, map),
                               range->excludes_end);
  }

  if (auto* array = value.as<Array>()) {
    std::vector<Value> elements = array->items(machine);
    for (Value& element : elements) {
      element = map_expressions(machine, element, map);
    }
    return machine.array(std::move(elements));
  }

  if (const auto* hash = value.as<Hash>()) {
    Hash& copy = machine.hash();
    copy.default_value = hash->default_value;
    copy.default_proc = hash->default_proc;

    for (const auto& [key, element] : hash->entries()) {
      const Value new_key = map_expressions(machine, key, map);
      copy.store(machine, new_key, map_expressions(machine, element, map));
    }
    return copy;
  }
  return value;
}

Value map_object(Machine& machine, const Value& value, const ExpressionMap& map) {
  if (const auto* string = value.as<String>()) {
    String& copy = machine.string(map.text(string->text));
    copy.origin = string->origin;
    return copy;
  }

  if (const auto* symbol = value.as<Symbol>()) {
    return machine.symbol(map.text(symbol->text));
  }

  if (const auto* time = value.as<Time>()) {
    const ir::Number wall = map.number(time->wall);
    return machine.make<Time>(time->kind, wall, map.number(time->instant), time->nanoseconds);
  }

  if (const auto* holder = value.as<ObjectWithExpressions>()) {
    return holder->with_expressions(machine, map);
  }
  return map_collection(machine, value, map);
}

}  // namespace

Value map_expressions(Machine& machine, const Value& value, const ExpressionMap& map) {
  machine.spend(1);

  if (const auto* integer = value.as<Integer>()) {
    return map.number(*integer);
  }
  if (const auto* date = value.as<Date>()) {
    return Date{map.number(date->day)};
  }
  if (const auto* real = value.as<Float>()) {
    return Float{map.number(real->bits)};
  }
  if (const auto* ratio = value.as<Rational>()) {
    return in_lowest_terms({map.number(ratio->numerator), ratio->denominator});
  }

  const Object* object = value.as<Object>();
  if (object == nullptr || object->serial < map.floor) {
    return value;
  }

  const Value copy = map_object(machine, value, map);
  copy.as<Object>()->is_frozen = object->is_frozen;
  return copy;
}

Call with_expressions(const Call& call, const ExpressionMap& map) {
  Call changed = call;
  changed.self = map_expressions(call.machine, call.self, map);
  for (Value& argument : changed.arguments) {
    argument = map_expressions(call.machine, argument, map);
  }
  return changed;
}

}  // namespace pwc::frontend::pbc
