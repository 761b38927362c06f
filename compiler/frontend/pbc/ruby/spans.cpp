#include "compiler/frontend/pbc/ruby/spans.h"

#include <algorithm>

#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/span_loops.h"
#include "compiler/frontend/pbc/ruby/sweep.h"

namespace pwc::frontend::pbc {
namespace {

using GroupMaker = std::function<std::vector<Value>()>;

// A spread over the same items as `extent`, of what `make_group` gives for `Item`. Null if that
// cannot be done for all the items at once. It has then changed nothing.
Spread* try_spread(Machine& machine, const Spread& extent, const GroupMaker& make_group) {
  if (!machine.can_sweep()) {
    return nullptr;
  }

  auto& spread = machine.make<Spread>();
  spread.first = extent.first;
  spread.last = extent.last;
  spread.step = extent.step;
  spread.floor = machine.next_serial();

  const ir::Bounds first = machine.witness().bounds(spread.first);
  const ir::Bounds last = machine.witness().bounds(spread.last);

  machine.witness().set_item_bounds(spread.step > 0 ? ir::Bounds{first.low, last.high}
                                                    : ir::Bounds{last.low, first.high});
  spans::try_without_changes(machine, [&] { spread.group = make_group(); });
  machine.witness().set_item_bounds(std::nullopt);

  const auto can_copy = [&](const Value& value) {
    return is_copyable(machine, value, spread.floor);
  };
  return !spread.group.empty() && std::ranges::all_of(spread.group, can_copy) ? &spread : nullptr;
}

// The spread's group, as values of a new spread that is being made.
std::vector<Value> borrow_group(Machine& machine, const Spread& spread) {
  std::vector<Value> group;
  group.reserve(spread.group.size());
  for (const Value& value : spread.group) {
    group.push_back(stand_in(machine, value, machine.algebra().item(), spread.floor));
  }
  return group;
}

// Builds an array from the parts of another. `whole` gives what stands for a spread, or null to
// have it unrolled. `each` adds what stands for an element.
Array& transform(Machine& machine, Array& source, const std::function<Spread*(Spread&)>& whole,
                 const std::function<void(Array&, const Value&)>& each) {
  Array& result = machine.array();

  // A block can change the array, or unroll one of its spans.
  const std::vector<Value> snapshot =
      source.may_have_spans ? spans::parts(source) : std::vector<Value>();
  const std::vector<Value>& parts = source.may_have_spans ? snapshot : source.parts;

  for (std::size_t index = 0; index < parts.size(); ++index) {  // NOLINT(modernize-loop-convert)
    machine.spend(1);
    const Value part = parts[index];

    auto* spread = part.as<Spread>();
    if (spread == nullptr) {
      each(result, part);
    } else if (Spread* changed = spread->unrolled ? nullptr : whole(*spread)) {
      spans::push(machine, result, *changed);
    } else {
      for (const Value& element : unroll(machine, *spread)) {
        each(result, element);
      }
    }
  }
  return result;
}

void flatten_into(Machine& machine, Array& result, Array& array, std::int64_t depth,
                  std::vector<const Array*>& open) {
  if (std::ranges::find(open, &array) != open.end()) {
    machine.raise("ArgumentError", "tried to flatten recursive array");
  }

  const Machine::Descent descent(machine);
  open.push_back(&array);
  machine.spend(std::ssize(open) / Budget::units_per_step);

  const auto whole = [&](Spread& spread) -> Spread* {
    if (depth == 0 || std::ranges::none_of(possible_values(spread), &Value::is<Array>)) {
      return &spread;
    }
    return try_spread(machine, spread, [&] {
      Array& group = machine.array(borrow_group(machine, spread));
      return spans::flatten(machine, group, depth).items(machine);
    });
  };
  const auto each = [&](Array& flat, const Value& element) {
    if (depth != 0 && element.is<Array>()) {
      flatten_into(machine, flat, *element.as<Array>(), depth - 1, open);
    } else {
      spans::push(machine, flat, element);
    }
  };

  spans::append(machine, result, transform(machine, array, whole, each));
  open.pop_back();
}

}  // namespace

namespace spans {

std::optional<ir::Number> ordinal(const Value& value) {
  if (const auto* date = value.as<Date>()) {
    return date->day;
  }
  return value.is<Integer>() ? std::optional(*value.as<Integer>()) : std::nullopt;
}

void try_without_changes(Machine& machine, const std::function<void()>& work) {
  const std::optional<std::uint32_t> outer_floor = machine.span_floor;
  const Value last_match = machine.saved_last_match();

  // The frame that is running may be as new as the next object.
  machine.span_floor = machine.make<Spread>().serial + 1;
  try {
    work();
  } catch (const SpanEscape&) {
  } catch (const RubyError&) {
  } catch (const Fatal&) {
  } catch (const NonLocalJump&) {
  }

  machine.span_floor = outer_floor;
  machine.set_last_match(last_match);
}

Array& count(Machine& machine, ir::Number first, ir::Number last, std::int64_t step,
             const std::function<Value(ir::Number)>& element) {
  constexpr std::int64_t farthest = std::int64_t{1} << 61;
  Witness& witness = machine.witness();
  ir::Algebra& algebra = machine.algebra();

  Array& array = machine.array();
  if (step > 0 ? witness.less(last, first) : witness.less(first, last)) {
    return array;
  }

  for (const ir::Number end : {first, last, ir::Number(step)}) {
    if (!witness.bounds(end).within(-farthest, farthest) &&
        (witness.less(end, -farthest) || witness.less(farthest, end))) {
      machine.refuse("pwc cannot count as far as 2**61");
    }
  }

  const ir::Number distance =
      step > 0 ? algebra.subtract(last, first) : algebra.subtract(first, last);
  const ir::Number count = algebra.add(algebra.divide(distance, std::abs(step)), 1);
  if (!count.is_constant() && step == static_cast<std::int32_t>(step)) {
    Spread extent;
    extent.first = first;
    extent.last = last;
    extent.step = static_cast<int>(step);

    const auto make_group = [&] { return std::vector{element(algebra.item())}; };
    if (Spread* spread = try_spread(machine, extent, make_group)) {
      push(machine, array, *spread);
      return array;
    }
  }

  const std::int64_t length = witness.pin(count);
  machine.reserve_elements(length, 0);
  for (std::int64_t index = 0; index < length; ++index) {
    machine.spend(1);
    push(machine, array, element(algebra.add(first, index * step)));
  }
  return array;
}

void push(Machine& machine, Array& array, const Value& part) {
  if (Sweep* sweep = sweep_over(machine, array.serial)) {
    sweep->add(&array, 0, part, [&](const Value& whole) { push(machine, array, whole); });
    return;
  }

  machine.reserve_elements(array.parts.size() + 1, 1);
  array.parts.push_back(part);
  array.may_have_spans |= part.is<Spread>();
}

void append(Machine& machine, Array& array, const Array& other) {
  const std::vector<Value> added = other.parts;

  if (sweep_over(machine, array.serial) != nullptr) {
    for (const Value& part : added) {
      push(machine, array, part);
    }
    return;
  }
  machine.reserve_elements(array.parts.size() + added.size(), added.size());
  machine.spend(std::ssize(added) / Budget::units_per_step);

  array.parts.insert(array.parts.end(), added.begin(), added.end());
  array.may_have_spans |= other.may_have_spans;
}

ir::Number size(Machine& machine, Array& array) {
  ir::Number total = std::ssize(parts(array));
  if (!array.may_have_spans) {
    return total;
  }

  ir::Algebra& algebra = machine.algebra();
  for (const Value& part : array.parts) {
    if (const auto* spread = part.as<Spread>()) {
      total = algebra.add(total, algebra.subtract(size_of(machine, *spread), 1));
    }
  }
  return total;
}

ir::Number size_of(Machine& machine, const Spread& spread) {
  return machine.algebra().multiply(count_items(machine, range_of(spread)),
                                    std::ssize(spread.group));
}

bool can_slice(Machine& machine, Array& array) {
  const Spread* spread = parts(array).size() == 1 ? array.parts.front().as<Spread>() : nullptr;
  return spread != nullptr && spread->group.size() == 1 && !machine.span_floor;
}

Array& slice(Machine& machine, Array& array, ir::Number begin, ir::Number end) {
  ir::Algebra& algebra = machine.algebra();
  const Spread& whole = *array.parts.front().as<Spread>();
  const auto item_at = [&](ir::Number index) {
    return algebra.add(whole.first, algebra.multiply(index, whole.step));
  };

  Array& result = machine.array();
  if (machine.witness().less(begin, end)) {
    push(machine, result,
         machine.make<Spread>(item_at(begin), item_at(algebra.subtract(end, 1)), whole.step,
                              whole.group, whole.floor));
  }
  return result;
}

Value first(Machine& machine, Array& array) {
  const Value part = parts(array).empty() ? Value() : array.parts.front();
  const auto* spread = part.as<Spread>();
  return spread != nullptr ? stand_in(machine, spread->group.front(), spread->first, spread->floor)
                           : part;
}

Value last(Machine& machine, Array& array) {
  const Value part = parts(array).empty() ? Value() : array.parts.back();
  const auto* spread = part.as<Spread>();
  return spread != nullptr ? stand_in(machine, spread->group.back(),
                                      last_item(machine, {range_of(*spread)}), spread->floor)
                           : part;
}

Array& map(Machine& machine, Array& array, const std::function<Value(const Value&)>& function) {
  Array& result = machine.array();

  each(machine, array, [&](const Value& element) { push(machine, result, function(element)); });
  return result;
}

Array& reverse(Machine& machine, Array& array) {
  const auto whole = [&](Spread& spread) {
    Spread extent;
    extent.first = last_item(machine, {range_of(spread)});
    extent.last = spread.first;
    extent.step = -spread.step;

    return try_spread(machine, extent, [&] {
      std::vector<Value> group = borrow_group(machine, spread);
      std::ranges::reverse(group);
      return group;
    });
  };
  const auto each = [&](Array& result, const Value& element) { push(machine, result, element); };

  Array& result = transform(machine, array, whole, each);
  std::ranges::reverse(result.parts);
  return result;
}

Array& compact(Machine& machine, Array& array) {
  Array& result = machine.array();

  const auto may_be_nil = [](const Value& part) {
    const auto* spread = part.as<Spread>();
    return spread != nullptr ? std::ranges::any_of(possible_values(*spread), &Value::is_nil)
                             : part.is_nil();
  };
  if (std::ranges::none_of(parts(array), may_be_nil)) {
    append(machine, result, array);
    return result;
  }

  each(machine, array, [&](const Value& element) {
    if (!element.is_nil()) {
      push(machine, result, element);
    }
  });
  return result;
}

Array& flatten(Machine& machine, Array& array, std::int64_t depth) {
  Array& result = machine.array();
  if (!array.may_have_spans && std::ranges::none_of(array.parts, &Value::is<Array>)) {
    append(machine, result, array);
    return result;
  }

  // The items of a span may stand for arrays of different lengths.
  const auto has_uneven_items = [](const Value& part) {
    const auto* spread = part.as<Spread>();
    return spread != nullptr && spread->group.front().is<Alternatives>() &&
           std::ranges::any_of(possible_values(*spread), &Value::is<Array>);
  };
  if (std::ranges::any_of(parts(array), has_uneven_items)) {
    const Machine::Descent descent(machine);

    each(machine, array, [&](const Value& element) {
      append(machine, result, flatten(machine, machine.array({element}), depth));
    });
    return result;
  }

  std::vector<const Array*> open;
  flatten_into(machine, result, array, depth, open);
  return result;
}

ir::Text join(Machine& machine, Array& array, const ir::Text& separator) {
  const Machine::Descent descent(machine);

  const auto as_string = [&](const Value& element) -> Value {
    auto* inner = element.as<Array>();
    if (inner == &array) {
      machine.raise("ArgumentError", "recursive array join");
    }
    // A span's strings are copied, since a text can choose only among those made for an item.
    if (element.is<String>()) {
      return array.may_have_spans ? machine.string(element.as<String>()->text) : element;
    }
    return machine.string(inner != nullptr ? join(machine, *inner, separator)
                                           : to_text(machine, element));
  };

  // The plan's separator is a plain string.
  Array& strings = map(machine, array, as_string);
  if (!separator.is_constant()) {
    strings.items(machine);
  }

  const auto joined = [&](const std::vector<Value>& values, const auto& text_of) {
    ir::Text text;
    for (const Value& value : values) {
      text.append(&value == values.data() ? ir::Text() : separator).append(text_of(value));
      machine.check_size(text);
    }
    return text;
  };
  const auto plain = [](const Value& value) { return value.as<String>()->text; };

  return joined(strings.parts, [&](const Value& part) {
    const auto* spread = part.as<Spread>();
    if (spread == nullptr) {
      return plain(part);
    }

    const plan::Span span = machine.texts().span(spread->first, spread->last, spread->step);
    return machine.texts().joined(joined(spread->group, plain), span, separator.literal());
  });
}

}  // namespace spans

}  // namespace pwc::frontend::pbc
