#include "compiler/frontend/pbc/spans/arrays.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/item_witness.h"
#include "compiler/frontend/pbc/spans/loops.h"
#include "compiler/frontend/pbc/spans/scope.h"
#include "compiler/frontend/pbc/spans/symbolic_loop.h"

namespace pwc::frontend::pbc::spans {
namespace {

using GroupMaker = std::function<std::vector<Value>()>;

// This makes a comprehension over `items`, of what `make_group` gives for `Item`. It is null if
// that cannot be done for all the items at once, and nothing has then changed.
Comprehension* try_comprehension(Machine& machine, const ItemRange& items,
                                 const GroupMaker& make_group) {
  if (!can_run_at_once(machine)) {
    return nullptr;
  }

  auto& comprehension = machine.make<Comprehension>(items.first, items.last, items.step);
  comprehension.floor = machine.next_serial();

  ItemWitness witness(machine.witness(), loose_bounds(machine, items));
  try_without_changes(machine, &witness, [&] { comprehension.group = make_group(); });

  const auto can_copy = [&](const Value& value) {
    return is_copyable(machine, value, comprehension.floor);
  };
  return !comprehension.group.empty() && std::ranges::all_of(comprehension.group, can_copy)
             ? &comprehension
             : nullptr;
}

// This copies the group, for a new comprehension that is being made.
std::vector<Value> borrow_group(Machine& machine, const Comprehension& comprehension) {
  std::vector<Value> group;
  group.reserve(comprehension.group.size());
  for (const Value& value : comprehension.group) {
    group.push_back(stand_in(machine, value, machine.algebra().item(), comprehension.floor));
  }
  return group;
}

// This builds an array from the parts of another. `whole` gives what stands for a comprehension, or
// null to have it unrolled. `each` adds what stands for an element.
Array& transform(Machine& machine, Array& source,
                 const std::function<Comprehension*(Comprehension&)>& whole,
                 const std::function<void(Array&, const Value&)>& each) {
  Array& result = machine.array();

  // A block can change the array, or unroll one of its spans.
  const std::vector<Value> snapshot =
      source.has_spans() ? spans::parts(source) : std::vector<Value>();
  const std::vector<Value>& parts =
      source.has_spans() ? snapshot : Comprehension::parts_of(source).values;

  for (std::size_t index = 0; index < parts.size(); ++index) {  // NOLINT(modernize-loop-convert)
    machine.spend(1);
    const Value part = parts[index];

    auto* comprehension = part.as<Comprehension>();
    if (comprehension == nullptr) {
      each(result, part);
    } else if (Comprehension* changed =
                   comprehension->is_unrolled() ? nullptr : whole(*comprehension)) {
      spans::push(machine, result, *changed);
    } else {
      for (const Value& element : comprehension->unroll(machine)) {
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

  const Machine::NestingLevel level(machine);
  open.push_back(&array);
  machine.spend(std::ssize(open) / Budget::units_per_step);

  const auto whole = [&](Comprehension& comprehension) -> Comprehension* {
    if (depth == 0 || std::ranges::none_of(comprehension.possible_values(), &Value::is<Array>)) {
      return &comprehension;
    }
    return try_comprehension(machine, range_of(comprehension), [&] {
      Array& group = machine.array(borrow_group(machine, comprehension));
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

// This tells whether no value of a comprehension can equal any other value of the array, as their
// beginnings show.
bool are_comprehensions_apart(Machine& machine, const std::vector<Value>& parts) {
  struct Beginning {
    std::string_view text;
    bool is_comprehension;
  };

  std::vector<Beginning> beginnings;

  for (const Value& part : parts) {
    const auto* comprehension = part.as<Comprehension>();

    for (const Value& value : comprehension != nullptr ? comprehension->group : std::vector{part}) {
      const auto* string = value.as<String>();
      beginnings.push_back(
          {string != nullptr ? string->text.literal_before(0) : "", comprehension != nullptr});
    }
  }

  for (const Beginning& one : beginnings) {
    const auto may_equal = [&](const Beginning& other) {
      return &other != &one &&
             (one.text.starts_with(other.text) || other.text.starts_with(one.text));
    };

    machine.spend(one.is_comprehension ? std::ssize(beginnings) : 1);
    if (one.is_comprehension && std::ranges::any_of(beginnings, may_equal)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<ir::Number> ordinal(const Value& value) {
  if (const auto* date = value.as<Date>()) {
    return date->day;
  }
  return value.is<Integer>() ? std::optional(*value.as<Integer>()) : std::nullopt;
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
    const ItemRange extent{first, last, static_cast<int>(step)};
    const auto make_group = [&] { return std::vector{element(algebra.item())}; };
    if (Comprehension* comprehension = try_comprehension(machine, extent, make_group)) {
      push(machine, array, *comprehension);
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

// Within this folder, the element may also be a comprehension.
void push(Machine& machine, Array& array, const Value& element) {
  if (SymbolicLoop* loop = loop_holding(machine, array.serial)) {
    loop->add(&array, 0, element, [&](const Value& whole) { push(machine, array, whole); });
    return;
  }

  ArrayParts& own = Comprehension::parts_of(array);
  machine.reserve_elements(own.values.size() + 1, 1);
  own.values.push_back(element);
  own.has_spans |= element.is<Comprehension>();
}

void append(Machine& machine, Array& array, const Array& other) {
  const ArrayParts added = Comprehension::parts_of(other);

  if (loop_holding(machine, array.serial) != nullptr) {
    for (const Value& part : added.values) {
      push(machine, array, part);
    }
    return;
  }

  ArrayParts& own = Comprehension::parts_of(array);
  machine.reserve_elements(own.values.size() + added.values.size(), added.values.size());
  machine.spend(std::ssize(added.values) / Budget::units_per_step);

  own.values.insert(own.values.end(), added.values.begin(), added.values.end());
  own.has_spans |= added.has_spans;
}

void add_elements(Machine& machine, Array& array, const std::vector<Value>& elements) {
  if (SymbolicLoop* loop = loop_holding(machine, array.serial)) {
    for (const Value& element : elements) {
      loop->push(array, element);
    }
    return;
  }

  machine.will_change(array);
  for (const Value& element : elements) {
    push(machine, array, element);
  }
}

void concat(Machine& machine, Array& array, const Array& other) {
  add_elements(machine, array, std::vector(Comprehension::parts_of(other).values));
}

void prepend(Machine& machine, Array& array, const std::vector<Value>& elements) {
  std::vector<Value>& own = Comprehension::parts_of(array).values;

  machine.reserve_elements(own.size() + elements.size(), elements.size());
  machine.spend(1 + std::ssize(own) / Budget::units_per_step);
  own.insert(own.begin(), elements.begin(), elements.end());
}

void replace(Array& array, Array& fresh) {
  Comprehension::parts_of(array) = std::exchange(Comprehension::parts_of(fresh), {});
}

ir::Number size(Machine& machine, Array& array) {
  ir::Number total = std::ssize(parts(array));
  if (!array.has_spans()) {
    return total;
  }

  ir::Algebra& algebra = machine.algebra();
  for (const Value& part : parts(array)) {
    if (const auto* comprehension = part.as<Comprehension>()) {
      total = algebra.add(total, algebra.subtract(count_elements(machine, *comprehension), 1));
    }
  }
  return total;
}

bool can_slice(Machine& machine, Array& array) {
  const Comprehension* comprehension =
      parts(array).size() == 1 ? parts(array).front().as<Comprehension>() : nullptr;
  return comprehension != nullptr && comprehension->group.size() == 1 && !machine.state.floor;
}

Array& slice(Machine& machine, Array& array, ir::Number begin, ir::Number end) {
  ir::Algebra& algebra = machine.algebra();
  const Comprehension& whole = *parts(array).front().as<Comprehension>();
  const auto item_at = [&](ir::Number index) {
    return algebra.add(whole.first, algebra.multiply(index, whole.step));
  };

  Array& result = machine.array();
  if (machine.witness().less(begin, end)) {
    push(machine, result,
         machine.make<Comprehension>(item_at(begin), item_at(algebra.subtract(end, 1)), whole.step,
                                     whole.group, whole.floor));
  }
  return result;
}

Value first(Machine& machine, Array& array) {
  const Value part = parts(array).empty() ? Value() : parts(array).front();
  const auto* comprehension = part.as<Comprehension>();
  return comprehension != nullptr ? stand_in(machine, comprehension->group.front(),
                                             comprehension->first, comprehension->floor)
                                  : part;
}

Value last(Machine& machine, Array& array) {
  const Value part = parts(array).empty() ? Value() : parts(array).back();
  const auto* comprehension = part.as<Comprehension>();
  return comprehension != nullptr
             ? stand_in(machine, comprehension->group.back(),
                        last_item(machine, {range_of(*comprehension)}), comprehension->floor)
             : part;
}

Array& map(Machine& machine, Array& array, const std::function<Value(const Value&)>& function) {
  Array& result = machine.array();

  each(machine, array, [&](const Value& element) { push(machine, result, function(element)); });
  return result;
}

Array& reverse(Machine& machine, Array& array) {
  const auto whole = [&](Comprehension& comprehension) {
    const ItemRange extent{last_item(machine, {range_of(comprehension)}), comprehension.first,
                           -comprehension.step};

    return try_comprehension(machine, extent, [&] {
      std::vector<Value> group = borrow_group(machine, comprehension);
      std::ranges::reverse(group);
      return group;
    });
  };
  const auto each = [&](Array& result, const Value& element) { push(machine, result, element); };

  Array& result = transform(machine, array, whole, each);
  std::ranges::reverse(Comprehension::parts_of(result).values);
  return result;
}

Array& compact(Machine& machine, Array& array) {
  Array& result = machine.array();

  const auto may_be_nil = [](const Value& part) {
    const auto* comprehension = part.as<Comprehension>();
    return comprehension != nullptr
               ? std::ranges::any_of(comprehension->possible_values(), &Value::is_nil)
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
  if (!array.has_spans() && std::ranges::none_of(array.leading_items(), &Value::is<Array>)) {
    append(machine, result, array);
    return result;
  }

  // The items of a span may stand for arrays of different lengths.
  const auto has_uneven_items = [](const Value& part) {
    const auto* comprehension = part.as<Comprehension>();
    return comprehension != nullptr && comprehension->group.front().is<Alternatives>() &&
           std::ranges::any_of(comprehension->possible_values(), &Value::is<Array>);
  };
  if (std::ranges::any_of(parts(array), has_uneven_items)) {
    const Machine::NestingLevel level(machine);

    each(machine, array, [&](const Value& element) {
      append(machine, result, flatten(machine, machine.array({element}), depth));
    });
    return result;
  }

  std::vector<const Array*> open;
  flatten_into(machine, result, array, depth, open);
  return result;
}

Array* try_truth_values(Machine& machine, Array& array) {
  const auto truth = [](const Value& value) -> Value { return value.is_truthy(); };
  Array& truths = machine.array();

  for (const Value& part : parts(map(machine, array, truth))) {
    const auto* comprehension = part.as<Comprehension>();
    for (const Value& value : comprehension != nullptr ? comprehension->group : std::vector{part}) {
      push(machine, truths, value);
    }
  }
  return std::ranges::all_of(parts(truths), &Value::is<bool>) ? &truths : nullptr;
}

Array* try_uniq(Machine& machine, Array& array) {
  if (machine.state.floor || !are_comprehensions_apart(machine, parts(array))) {
    return nullptr;
  }

  Array& result = machine.array();
  Hash& seen = machine.hash();

  for (const Value& part : std::vector(parts(array))) {
    if (auto* comprehension = part.as<Comprehension>()) {
      Comprehension* distinct = without_repeats(machine, *comprehension);
      if (distinct == nullptr) {
        return nullptr;
      }
      push(machine, result, *distinct);
    } else if (!seen.find(machine, part)) {
      seen.store(machine, part, true);
      push(machine, result, part);
    }
  }
  return &result;
}

ir::Text join(Machine& machine, Array& array, const ir::Text& separator) {
  const Machine::NestingLevel level(machine);

  const auto as_string = [&](const Value& element) -> Value {
    const bool converts = element.is<Instance>() && machine.responds_to(element, "to_ary");
    auto* inner = (converts ? machine.send(element, "to_ary") : element).as<Array>();
    if (inner == &array) {
      machine.raise("ArgumentError", "recursive array join");
    }
    // A span's strings are copied, since a text can choose only among those made for an item.
    if (element.is<String>()) {
      return array.has_spans() ? machine.string(element.as<String>()->text) : element;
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

  return joined(parts(strings), [&](const Value& part) {
    const auto* comprehension = part.as<Comprehension>();
    if (comprehension == nullptr) {
      return plain(part);
    }

    const plan::Span span =
        machine.texts().span(comprehension->first, comprehension->last, comprehension->step);
    return machine.texts().joined(joined(comprehension->group, plain), span,
                                  separator.expect_constant());
  });
}

}  // namespace pwc::frontend::pbc::spans
