#include "compiler/frontend/pbc/ruby/spread.h"

#include <algorithm>

#include "compiler/frontend/pbc/ruby/leaves.h"
#include "compiler/frontend/pbc/ruby/selection.h"

namespace pwc::frontend::pbc {
namespace {

void mark_stand_in(const Value& value, std::uint32_t floor) {
  Object* object = value.as<Object>();
  if (object == nullptr || object->serial < floor) {
    return;
  }

  object->is_stand_in = true;
  if (const auto* array = value.as<Array>()) {
    for (const Value& element : array->parts) {
      mark_stand_in(element, floor);
    }
  }
}

}  // namespace

// They are only ever alone in a group.
const std::vector<Value>& possible_values(const Spread& spread) {
  const auto* several =
      spread.group.size() == 1 ? spread.group.front().as<Alternatives>() : nullptr;
  return several != nullptr ? several->options : spread.group;
}

Value stand_in(Machine& machine, const Value& value, ir::Number item, std::uint32_t floor) {
  if (const auto* several = value.as<Alternatives>()) {
    const ir::Number index = machine.algebra().with_item(several->index, item);
    return stand_in(machine, several->options[machine.witness().pin(index)], item, floor);
  }
  const auto number = [&](ir::Number leaf) { return machine.algebra().with_item(leaf, item); };
  const auto text = [&](const ir::Text& leaf) { return machine.texts().with_item(leaf, item); };

  const std::uint32_t first_copy = machine.next_serial();
  const Value copy = map_leaves(machine, value, {number, text, floor});
  mark_stand_in(copy, first_copy);
  return copy;
}

bool is_copyable(Machine& machine, const Value& value, std::uint32_t floor) {
  const Object* object = value.as<Object>();
  if (object == nullptr || object->serial < floor) {
    return !value.is<Spread>();
  }

  if (const auto* array = value.as<Array>()) {
    const Machine::Descent descent(machine);
    machine.spend(std::ssize(array->parts));

    return !array->may_have_spans && std::ranges::all_of(array->parts, [&](const Value& element) {
      return is_copyable(machine, element, floor);
    });
  }
  return value.is<String>() || value.is<Symbol>() || value.is<Time>() || value.is<Compound>();
}

const std::vector<Value>& unroll(Machine& machine, Spread& spread) {
  if (spread.unrolled) {
    return *spread.unrolled;
  }

  // The elements would count as made by that block, and be copied for each of its items.
  machine.will_change(spread.serial);

  const std::int64_t count = machine.witness().pin(count_items(machine, range_of(spread)));
  machine.reserve_elements(count * spread.group.size(), count * spread.group.size());

  std::vector<Value> elements;
  for (std::int64_t index = 0; index < count; ++index) {
    const ir::Number item = machine.algebra().add(spread.first, index * spread.step);
    for (const Value& value : spread.group) {
      machine.spend(Budget::units_per_step);
      elements.push_back(stand_in(machine, value, item, spread.floor));
    }
  }
  return spread.unrolled.emplace(std::move(elements));
}

std::vector<Value>& Array::items(Machine& machine) {
  if (may_have_spans) {
    for (const Value& part : parts) {
      if (auto* spread = part.as<Spread>()) {
        unroll(machine, *spread);
      }
    }
    spans::parts(*this);
  }
  return parts;
}

const std::vector<Value>& spans::parts(Array& array) {
  const auto is_unknown = [](const Value& part) {
    return part.is<Spread>() && part.as<Spread>()->group.empty();
  };
  if (array.may_have_spans && std::ranges::any_of(array.parts, is_unknown)) {
    throw SpanEscape{};
  }

  const auto is_unrolled = [](const Value& part) {
    return part.is<Spread>() && part.as<Spread>()->unrolled;
  };
  if (!array.may_have_spans || std::ranges::none_of(array.parts, is_unrolled)) {
    return array.parts;
  }

  std::vector<Value> opened;
  for (const Value& part : array.parts) {
    if (is_unrolled(part)) {
      const std::vector<Value>& elements = *part.as<Spread>()->unrolled;
      opened.insert(opened.end(), elements.begin(), elements.end());
    } else {
      opened.push_back(part);
    }
  }

  array.parts = std::move(opened);
  array.may_have_spans = std::ranges::any_of(array.parts, &Value::is<Spread>);
  return array.parts;
}

}  // namespace pwc::frontend::pbc
