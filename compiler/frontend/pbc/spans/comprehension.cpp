#include "compiler/frontend/pbc/spans/comprehension.h"

#include <algorithm>

#include "compiler/frontend/pbc/ruby/expression_map.h"
#include "compiler/frontend/pbc/spans/item_ranges.h"

namespace pwc::frontend::pbc::spans {
namespace {

void mark_stand_in(const Value& value, std::uint32_t floor) {
  Object* object = value.as<Object>();
  if (object == nullptr || object->serial < floor) {
    return;
  }

  object->is_stand_in = true;
  if (const auto* array = value.as<Array>()) {
    for (const Value& element : array->leading_items()) {
      mark_stand_in(element, floor);
    }
  }
}

}  // namespace

// Alternatives are only ever alone in a group.
const std::vector<Value>& Comprehension::possible_values() const {
  const auto* several = group.size() == 1 ? group.front().as<Alternatives>() : nullptr;
  return several != nullptr ? several->options : group;
}

Value stand_in(Machine& machine, const Value& value, ir::Number item, std::uint32_t floor) {
  if (const auto* several = value.as<Alternatives>()) {
    const ir::Number index = machine.algebra().with_item(several->index, item);
    return stand_in(machine, several->options[machine.witness().pin(index)], item, floor);
  }
  const auto number = [&](ir::Number leaf) { return machine.algebra().with_item(leaf, item); };
  const auto text = [&](const ir::Text& leaf) { return machine.texts().with_item(leaf, item); };

  const std::uint32_t first_copy = machine.next_serial();
  const Value copy = map_expressions(machine, value, {number, text, floor});
  mark_stand_in(copy, first_copy);
  return copy;
}

bool is_copyable(Machine& machine, const Value& value, std::uint32_t floor) {
  const Object* object = value.as<Object>();
  if (object == nullptr || object->serial < floor) {
    return !value.is<Comprehension>();
  }

  if (const auto* array = value.as<Array>()) {
    const Machine::NestingLevel level(machine);
    machine.spend(std::ssize(array->leading_items()));

    return !array->has_spans() &&
           std::ranges::all_of(array->leading_items(), [&](const Value& element) {
             return is_copyable(machine, element, floor);
           });
  }
  return value.is<String>() || value.is<Symbol>() || value.is<Time>() ||
         value.is<ObjectWithExpressions>();
}

std::vector<Value> Comprehension::make_elements(Machine& machine) const {
  const std::int64_t count = machine.witness().pin(count_items(machine, range_of(*this)));
  machine.reserve_elements(count * group.size(), count * group.size());

  std::vector<Value> elements;
  for (std::int64_t index = 0; index < count; ++index) {
    const ir::Number item = machine.algebra().add(first, index * step);
    for (const Value& value : group) {
      machine.spend(Budget::units_per_step);
      elements.push_back(stand_in(machine, value, item, floor));
    }
  }
  return elements;
}

const std::vector<Value>& parts(Array& array) {
  array.refresh();
  return Comprehension::parts_of(array).values;
}

}  // namespace pwc::frontend::pbc::spans
