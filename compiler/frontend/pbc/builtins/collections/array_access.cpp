// These methods read an Array at a position.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/builtins/collections/index_ranges.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::collections {
namespace {

std::optional<Value> choose_integer(Machine& machine, const std::vector<Value>& options,
                                    ir::Number index) {
  plan::Table table;

  for (const Value& option : options) {
    const auto* integer = option.as<Integer>();
    if (integer == nullptr || !integer->is_constant()) {
      return std::nullopt;
    }
    table.values.push_back(*integer->constant());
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

// A lookup such as `%w(Sun Mon ...)[wday]` becomes one expression, which needs no guard.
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

// This is `span[range]`.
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

// The result is empty for an index outside the array.
std::optional<Value> element_at(const Call& call, const Value& position) {
  Machine& machine = call.machine;
  auto& array = call.receiver<Array>();
  const ir::Number index = expect_number(machine, position);

  if (array.has_spans() && !array.is_empty() && (index == 0 || index == -1)) {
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
  if (const std::optional<Value> chosen = choose(machine, array.items(machine), index)) {
    return chosen;
  }

  Witness& witness = machine.witness();
  if (witness.less(index, -size) || !witness.less(index, size)) {
    return std::nullopt;
  }
  return array.items(machine)[counted_from_start(witness.pin(index), size)];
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

  const std::optional<IndexRange> indexes = indexes_to_read(call);
  return indexes ? Value(elements_in(call, *indexes)) : Value();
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

// One function serves both `first` and `last`.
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

    const IndexRange indexes = expect_indexes(machine, selector, length_of(call));
    for (std::int64_t offset = 0; offset < indexes.length; ++offset) {
      push(machine, result, element_at(call, indexes.begin + offset).value_or(Value()));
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
           is_equal(machine, Value(row->items(machine)[column]), call[0]);
  });
  return is_found ? found : Value();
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
  });
}

}  // namespace pwc::frontend::pbc::collections
