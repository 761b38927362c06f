// These methods change an Array at a position.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/index_ranges.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"

namespace pwc::frontend::pbc::collections {
namespace {

// This puts `values` in the place of those at `indexes`, after padding the array with nil up to
// them.
void splice(const Call& call, IndexRange indexes, const std::vector<Value>& values) {
  Machine& machine = call.machine;
  auto& array = call.receiver<Array>();
  machine.will_change(array);

  std::vector<Value>& items = array.items(machine);
  const std::size_t padded = std::max(indexes.begin, std::ssize(items));
  const std::size_t removed = std::min<std::size_t>(indexes.length, padded - indexes.begin);

  const std::size_t total = padded - removed + values.size();
  machine.reserve_elements(total, total - std::min(total, items.size()));
  spend_on_moving(machine, total - indexes.begin);

  items.resize(padded);
  const auto begin = items.begin() + indexes.begin;
  items.insert(items.erase(begin, begin + static_cast<std::ptrdiff_t>(removed)), values.begin(),
               values.end());
}

// The result is the index at which writing at `position` begins. `lowest` is the least position
// that there is.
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
    splice(call, expect_indexes(machine, call[0], size), replacement());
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
    call.receiver<Array>().items(call.machine)[begin] = value;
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

Value remove_stretch(const Call& call, IndexRange indexes) {
  Array& removed = elements_in(call, indexes);
  splice(call, indexes, {});
  return removed;
}

// The result is nil for an index outside the array.
Value remove_element(const Call& call, std::int64_t position) {
  call.machine.will_change(call.receiver<Array>());

  const std::int64_t size = length_of(call);
  const std::int64_t index = counted_from_start(position, size);
  if (index < 0 || index >= size) {
    return {};
  }

  const Value element = call.receiver<Array>().items(call.machine)[index];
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
  const std::optional<IndexRange> indexes = indexes_to_read(call);
  return indexes ? remove_stretch(call, *indexes) : Value();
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

IndexRange stretch_to_fill(const Call& call, const Value& start, const Value& length) {
  Machine& machine = call.machine;
  const std::int64_t size = length_of(call);

  if (start.is<Range>() && length.is_nil()) {
    return expect_indexes(machine, start, size);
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
  const IndexRange indexes = stretch_to_fill(call, call[first], call[first + 1]);

  for (std::int64_t index = indexes.begin; index < indexes.begin + indexes.length; ++index) {
    machine.send(call.self, "[]=", {index, call.block != nullptr ? call.yield({index}) : call[0]});
  }
  return call.self;
}

}  // namespace

void add_array_splicing(Library& library) {
  library.define_class("Array").methods.add({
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
