#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/tables.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/spans.h"

namespace pwc::frontend::pbc::collections {
namespace {

// Some neighbouring elements. It may reach past the end of its array.
struct Stretch {
  std::int64_t begin;
  std::int64_t length;
};

std::int64_t length_of(const Call& call) {
  return std::ssize(call.receiver<Array>().items(call.machine));
}

// Pins an index or a length. All beyond the limits of any array are alike, which rules out
// overflow.
std::int64_t pin_position(Machine& machine, const Value& value) {
  const std::int64_t position = machine.witness().pin(expect_number(machine, value));
  return std::clamp(position, -(std::int64_t{1} << 60), std::int64_t{1} << 60);
}

std::int64_t counted_from_start(std::int64_t position, std::int64_t size) {
  return position < 0 ? position + size : position;
}

// Its `begin` is negative if it starts before the array.
Stretch stretch_of_range(Machine& machine, const Range& range, std::int64_t size) {
  const std::int64_t first = range.first.is_nil() ? 0 : pin_position(machine, range.first);
  const std::int64_t begin = counted_from_start(first, size);

  std::int64_t end = size;
  if (!range.last.is_nil()) {
    end = counted_from_start(pin_position(machine, range.last), size);
    end += range.excludes_end ? 0 : 1;
  }
  return {begin, std::max<std::int64_t>(end - begin, 0)};
}

// As above, for a method that raises on a range which starts before the array.
Stretch expect_stretch(Machine& machine, const Value& range, std::int64_t size) {
  const Stretch stretch = stretch_of_range(machine, *range.as<Range>(), size);
  if (stretch.begin < 0) {
    machine.raise("RangeError", inspect(machine, range) + " out of range");
  }
  return stretch;
}

// The elements that a range, or a start and a length, ask for. Nothing if they start outside.
std::optional<Stretch> stretch_to_read(const Call& call) {
  Machine& machine = call.machine;
  const std::int64_t size = length_of(call);

  const Stretch asked = call.size() == 1
                            ? stretch_of_range(machine, *call[0].as<Range>(), size)
                            : Stretch{counted_from_start(pin_position(machine, call[0]), size),
                                      pin_position(machine, call[1])};

  if (asked.begin < 0 || asked.begin > size || asked.length < 0) {
    return std::nullopt;
  }
  return Stretch{asked.begin, std::min(asked.length, size - asked.begin)};
}

Array& elements_in(const Call& call, Stretch stretch) {
  spend_on_moving(call.machine, stretch.length);

  const auto begin = call.receiver<Array>().items(call.machine).begin() + stretch.begin;
  return call.machine.array({begin, begin + stretch.length});
}

// Puts `values` in the place of a stretch, after padding the array with nil up to it.
void splice(const Call& call, Stretch stretch, const std::vector<Value>& values) {
  Machine& machine = call.machine;
  auto& array = call.receiver<Array>();
  machine.will_change(array);

  std::vector<Value>& items = array.items(machine);
  const std::size_t padded = std::max(stretch.begin, std::ssize(items));
  const std::size_t removed = std::min<std::size_t>(stretch.length, padded - stretch.begin);

  const std::size_t total = padded - removed + values.size();
  machine.reserve_elements(total, total - std::min(total, items.size()));
  spend_on_moving(machine, total - stretch.begin);

  items.resize(padded);
  const auto begin = items.begin() + stretch.begin;
  items.insert(items.erase(begin, begin + static_cast<std::ptrdiff_t>(removed)), values.begin(),
               values.end());
}

std::optional<Value> choose_integer(Machine& machine, const std::vector<Value>& options,
                                    ir::Number index) {
  plan::Table table;

  for (const Value& option : options) {
    const auto* integer = option.as<Integer>();
    if (integer == nullptr || !integer->is_constant()) {
      return std::nullopt;
    }
    table.values.push_back(integer->offset);
  }
  return machine.algebra().lookup(std::move(table), index);
}

std::optional<Value> choose_string(Machine& machine, const std::vector<Value>& options,
                                   ir::Number index) {
  std::vector<ir::Text> texts;

  for (const Value& option : options) {
    const auto* string = option.as<String>();
    if (string == nullptr || !string->text.is_constant() ||
        string->is_frozen != options.front().as<String>()->is_frozen) {
      return std::nullopt;
    }
    append_text(machine, texts.emplace_back(), string->text);
  }

  String& chosen = machine.string(machine.texts().choice(index, texts));
  chosen.is_frozen = options.front().as<String>()->is_frozen;

  // The result is a copy, so neither it nor what it is a copy of may change.
  chosen.is_stand_in = true;
  for (const Value& option : options) {
    option.as<String>()->is_stand_in = true;
  }
  return chosen;
}

// `%w(Sun Mon ...)[wday]` as one expression, which needs no guard.
std::optional<Value> choose(Machine& machine, const std::vector<Value>& items, ir::Number index) {
  const std::int64_t size = std::ssize(items);
  const ir::Bounds bounds = machine.witness().bounds(index);

  if (index.is_constant() || machine.unrolls_spans || !bounds.within(-size, size - 1)) {
    return std::nullopt;
  }

  std::vector<Value> options;
  for (std::int64_t position = bounds.low; position <= bounds.high; ++position) {
    machine.spend(1);
    options.push_back(items[counted_from_start(position, size)]);
  }

  const ir::Number option = machine.algebra().subtract(index, bounds.low);
  return options.front().is<String>() ? choose_string(machine, options, option)
                                      : choose_integer(machine, options, option);
}

ir::Number from_start(Machine& machine, ir::Number index, ir::Number size) {
  return machine.witness().less(index, 0) ? machine.algebra().add(index, size) : index;
}

// `span[range]`
Value slice_span(Machine& machine, Array& span, const Range& range) {
  ir::Algebra& algebra = machine.algebra();
  const ir::Number size = spans::size(machine, span);
  const auto position = [&](const Value& end) {
    return from_start(machine, pin_position(machine, end), size);
  };

  const ir::Number begin = range.first.is_nil() ? 0 : position(range.first);
  if (machine.witness().less(begin, 0) || machine.witness().less(size, begin)) {
    return {};
  }

  const ir::Number end =
      range.last.is_nil() ? size : algebra.add(position(range.last), range.excludes_end ? 0 : 1);
  return spans::slice(machine, span, begin, algebra.minimum(end, size));
}

// Nothing for an index outside the array.
std::optional<Value> element_at(const Call& call, const Value& position) {
  Machine& machine = call.machine;
  auto& array = call.receiver<Array>();
  const ir::Number index = expect_number(machine, position);

  if (array.may_have_spans && !spans::parts(array).empty() && (index == 0 || index == -1)) {
    return index == 0 ? spans::first(machine, array) : spans::last(machine, array);
  }

  if (spans::can_slice(machine, array)) {
    Witness& witness = machine.witness();
    const ir::Number size = spans::size(machine, array);
    const ir::Number begin = from_start(machine, index, size);

    if (witness.less(begin, 0) || !witness.less(begin, size)) {
      return std::nullopt;
    }
    return spans::first(machine, spans::slice(machine, array, begin, size));
  }

  const std::int64_t size = length_of(call);
  if (const std::optional<Value> chosen = choose(machine, array.parts, index)) {
    return chosen;
  }

  Witness& witness = machine.witness();
  if (witness.less(index, -size) || !witness.less(index, size)) {
    return std::nullopt;
  }
  return array.parts[counted_from_start(witness.pin(index), size)];
}

Value array_at(Call& call) {
  return element_at(call, call[0]).value_or(Value());
}

Value array_slice(Call& call) {
  if (call[0].is<Enumerator>()) {
    call.machine.refuse("pwc cannot index an Array with an Enumerator",
                        "use `values_at(*indices)` or `each_slice`");
  }
  if (call.size() == 1 && !call[0].is<Range>()) {
    return array_at(call);
  }

  if (call.size() == 1 && spans::can_slice(call.machine, call.receiver<Array>())) {
    return slice_span(call.machine, call.receiver<Array>(), *call[0].as<Range>());
  }

  const std::optional<Stretch> stretch = stretch_to_read(call);
  return stretch ? Value(elements_in(call, *stretch)) : Value();
}

Value array_fetch(Call& call) {
  if (const std::optional<Value> element = element_at(call, call[0])) {
    return *element;
  }
  if (call.block != nullptr) {
    return call.yield({call[0]});
  }
  if (call.size() > 1) {
    return call[1];
  }

  const std::int64_t size = length_of(call);
  call.machine.raise("IndexError", "index " + to_text(call.machine, call.number(0)) +
                                       " outside of array bounds: " + std::to_string(-size) +
                                       "..." + std::to_string(size));
}

Value array_dig(Call& call) {
  return dig_further(call, array_at(call));
}

// The argument of `first`, `last` and the like, cut to the array's length before it is pinned.
std::int64_t length_to_take(const Call& call, const char* complaint) {
  Machine& machine = call.machine;

  if (machine.witness().less(call.number(0), 0)) {
    machine.raise("ArgumentError", complaint);
  }
  return machine.witness().pin(machine.algebra().minimum(call.number(0), length_of(call)));
}

// `first` and `last`.
Value array_end(Call& call) {
  Machine& machine = call.machine;
  auto& array = call.receiver<Array>();
  const bool is_first = call.name == "first";

  if (call.size() == 0) {
    return is_first ? spans::first(machine, array) : spans::last(machine, array);
  }

  if (spans::can_slice(machine, array) && !machine.witness().less(call.number(0), 0)) {
    const ir::Number size = spans::size(machine, array);
    const ir::Number length = machine.witness().less(size, call.number(0)) ? size : call.number(0);

    return is_first ? spans::slice(machine, array, 0, length)
                    : spans::slice(machine, array, machine.algebra().subtract(size, length), size);
  }

  const std::int64_t length = length_to_take(call, "negative array size");
  return elements_in(call, {is_first ? 0 : length_of(call) - length, length});
}

Value array_values_at(Call& call) {
  Machine& machine = call.machine;
  Array& result = machine.array();

  for (const Value& selector : call.arguments) {
    if (!selector.is<Range>()) {
      push(machine, result, element_at(call, selector).value_or(Value()));
      continue;
    }

    const Stretch stretch = expect_stretch(machine, selector, length_of(call));
    for (std::int64_t offset = 0; offset < stretch.length; ++offset) {
      push(machine, result, element_at(call, stretch.begin + offset).value_or(Value()));
    }
  }
  return result;
}

Value array_assoc(Call& call) {
  Machine& machine = call.machine;
  const std::size_t column = call.name == "assoc" ? 0 : 1;
  Value found;

  const bool is_found = each_until(machine, call.self, [&](const Element& element) {
    found = element.value;
    auto* row = found.as<Array>();
    return row != nullptr && row->items(machine).size() > column &&
           is_equal(machine, Value(row->parts[column]), call[0]);
  });
  return is_found ? found : Value();
}

// Where writing at `position` begins. `lowest` is the least position that there is.
std::int64_t start_of_writing(Machine& machine, std::int64_t position, std::int64_t lowest) {
  if (position < lowest) {
    machine.raise("IndexError", "index " + std::to_string(position) +
                                    " too small for array; minimum: -" + std::to_string(-lowest));
  }
  return counted_from_start(position, -lowest);
}

Value array_store(Call& call) {
  Machine& machine = call.machine;
  const Value value = call.arguments.back();
  const std::int64_t size = length_of(call);

  Array* several = try_array(machine, value);
  const auto replacement = [&] {
    return several != nullptr ? several->items(machine) : std::vector{value};
  };

  if (call.size() == 2 && call[0].is<Range>()) {
    splice(call, expect_stretch(machine, call[0], size), replacement());
    return value;
  }

  const std::int64_t begin = start_of_writing(machine, pin_position(machine, call[0]), -size);
  if (call.size() == 3) {
    const std::int64_t length = pin_position(machine, call[1]);
    if (length < 0) {
      machine.raise("IndexError", "negative length (" + std::to_string(length) + ")");
    }
    splice(call, {begin, length}, replacement());
  } else if (begin < length_of(call)) {
    machine.will_change(call.receiver<Array>());
    call.receiver<Array>().parts[begin] = value;
  } else {
    splice(call, {begin, 0}, {value});
  }
  return value;
}

Value array_insert(Call& call) {
  Machine& machine = call.machine;
  machine.will_change(call.receiver<Array>());

  const std::int64_t position = pin_position(machine, call[0]);
  if (call.size() > 1) {
    const std::int64_t begin = start_of_writing(machine, position, -length_of(call) - 1);
    splice(call, {begin, 0}, {call.arguments.begin() + 1, call.arguments.end()});
  }
  return call.self;
}

Value remove_stretch(const Call& call, Stretch stretch) {
  Array& removed = elements_in(call, stretch);
  splice(call, stretch, {});
  return removed;
}

// nil for an index outside the array.
Value remove_element(const Call& call, std::int64_t position) {
  call.machine.will_change(call.receiver<Array>());

  const std::int64_t size = length_of(call);
  const std::int64_t index = counted_from_start(position, size);
  if (index < 0 || index >= size) {
    return {};
  }

  const Value element = call.receiver<Array>().parts[index];
  splice(call, {index, 1}, {});
  return element;
}

Value array_delete_at(Call& call) {
  return remove_element(call, pin_position(call.machine, call[0]));
}

Value array_cut(Call& call) {
  if (call.size() == 1 && !call[0].is<Range>()) {
    return array_delete_at(call);
  }

  call.machine.will_change(call.receiver<Array>());
  const std::optional<Stretch> stretch = stretch_to_read(call);
  return stretch ? remove_stretch(call, *stretch) : Value();
}

Value array_shift(Call& call) {
  if (call.size() == 0) {
    return remove_element(call, 0);
  }
  return remove_stretch(call, {0, length_to_take(call, "negative array size")});
}

Value array_pop(Call& call) {
  if (call.size() == 0) {
    return remove_element(call, -1);
  }

  const std::int64_t length = length_to_take(call, "negative array size");
  return remove_stretch(call, {length_of(call) - length, length});
}

Stretch stretch_to_fill(const Call& call, const Value& start, const Value& length) {
  Machine& machine = call.machine;
  const std::int64_t size = length_of(call);

  if (start.is<Range>() && length.is_nil()) {
    return expect_stretch(machine, start, size);
  }

  const std::int64_t position = start.is_nil() ? 0 : pin_position(machine, start);
  const std::int64_t begin = std::max<std::int64_t>(counted_from_start(position, size), 0);
  return {begin, length.is_nil() ? size - begin : pin_position(machine, length)};
}

Value array_fill(Call& call) {
  Machine& machine = call.machine;
  machine.will_change(call.receiver<Array>());

  if (call.block == nullptr && call.size() == 0) {
    machine.raise("ArgumentError", "wrong number of arguments (given 0, expected 1..3)");
  }

  const std::size_t first = call.block != nullptr ? 0 : 1;
  const Stretch stretch = stretch_to_fill(call, call[first], call[first + 1]);

  for (std::int64_t index = stretch.begin; index < stretch.begin + stretch.length; ++index) {
    machine.send(call.self, "[]=", {index, call.block != nullptr ? call.yield({index}) : call[0]});
  }
  return call.self;
}

}  // namespace

void add_array_access(Library& library) {
  library.define_class("Array").methods.add({
      {"[] slice", array_slice, {1, 2}},
      {"at", array_at, 1},
      {"fetch", array_fetch, {1, 2}},
      {"dig", array_dig, {1, Arity::any}},
      {"first last", array_end, {0, 1}},
      {"values_at", array_values_at, {0, Arity::any}},
      {"assoc rassoc", array_assoc, 1},
      {"[]=", array_store, {2, 3}},
      {"insert", array_insert, {1, Arity::any}},
      {"delete_at", array_delete_at, 1},
      {"slice!", array_cut, {1, 2}},
      {"shift", array_shift, {0, 1}},
      {"pop", array_pop, {0, 1}},
      {"fill", array_fill, {0, 3}},
  });
}

}  // namespace pwc::frontend::pbc::collections
