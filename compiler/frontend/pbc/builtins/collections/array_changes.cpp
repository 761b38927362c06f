#include <algorithm>
#include <functional>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::collections {
namespace {

Array& array_to_change(const Call& call) {
  auto& array = call.receiver<Array>();
  call.machine.will_change(array);
  return array;
}

// Nothing else refers to `fresh`, so its parts are moved into the receiver.
Value take_over(const Call& call, Array& fresh) {
  Array& array = array_to_change(call);

  spans::replace(array, fresh);
  return array;
}

Value array_push(Call& call) {
  spans::add_elements(call.machine, call.receiver<Array>(), call.arguments);
  return call.self;
}

Value array_unshift(Call& call) {
  spans::prepend(call.machine, array_to_change(call), call.arguments);
  return call.self;
}

Value array_concat(Call& call) {
  Machine& machine = call.machine;

  // An argument may be the receiver, which must count as it was.
  Array& added = machine.array();
  for (std::size_t index = 0; index < call.size(); ++index) {
    spans::append(machine, added, call.array(index));
  }

  spans::concat(machine, call.receiver<Array>(), added);
  return call.self;
}

Value array_replace(Call& call) {
  return take_over(call, copy_of(call.machine, call.array(0)));
}

Value array_clear(Call& call) {
  return take_over(call, call.machine.array());
}

// The result is that of the method of the same name without the `!`.
Array& unchanged_result(const Call& call) {
  array_to_change(call);

  const std::string_view name = call.name.substr(0, call.name.size() - 1);
  const Value result = call.machine.send(call.self, name, call.arguments, call.block);
  return copy_of(call.machine, expect_array(call.machine, result));
}

Value array_rearrange(Call& call) {
  return take_over(call, unchanged_result(call));
}

// The result is nil if nothing was removed.
Value array_thin_out(Call& call) {
  Machine& machine = call.machine;
  Array& result = unchanged_result(call);

  const ir::Number size = spans::size(machine, call.receiver<Array>());
  return machine.witness().equal(size, spans::size(machine, result)) ? Value()
                                                                     : take_over(call, result);
}

Value array_flatten_in_place(Call& call) {
  Array& result = unchanged_result(call);

  const bool is_nested =
      std::ranges::any_of(call.receiver<Array>().possible_items(), &Value::is<Array>);
  const bool goes_deeper = call[0].is_nil() || call.integer(0) != 0;
  return is_nested && goes_deeper ? take_over(call, result) : Value();
}

Value array_map_in_place(Call& call) {
  Machine& machine = call.machine;
  Array& array = array_to_change(call);

  for (std::size_t index = 0; index < array.items(machine).size(); ++index) {
    const Value value = call.yield({array.items(machine)[index]});
    machine.send(array, "[]=", {index, value});
  }
  return array;
}

// This removes elements of the receiver in one pass, and tells whether there were any.
bool remove_elements_if(const Call& call, const std::function<bool(const Value&)>& is_unwanted) {
  Machine& machine = call.machine;
  Array& array = array_to_change(call);
  std::ptrdiff_t kept = 0;
  std::ptrdiff_t seen = 0;

  const auto close_gap = [&] {
    std::vector<Value>& items = array.items(machine);
    items.erase(items.begin() + std::min(kept, std::ssize(items)),
                items.begin() + std::min(seen, std::ssize(items)));
  };

  try {
    for (; seen < std::ssize(array.items(machine)); ++seen) {
      machine.spend(1);

      const Value element = array.items(machine)[seen];
      if (!is_unwanted(element) && kept < std::ssize(array.items(machine))) {
        array.items(machine)[kept++] = element;
      }
    }
  } catch (...) {
    // A block can end the pass at any point.
    close_gap();
    throw;
  }

  close_gap();
  return kept != seen;
}

Value array_filter_in_place(Call& call) {
  const bool removes_on = call.name == "reject!" || call.name == "delete_if";

  const bool is_changed = remove_elements_if(
      call, [&](const Value& element) { return call.yield({element}).is_truthy() == removes_on; });
  return is_changed || !call.name.ends_with('!') ? call.self : Value();
}

Value array_delete(Call& call) {
  Value found;

  const bool is_found = remove_elements_if(call, [&](const Value& element) {
    const bool is_match = is_equal(call.machine, element, call[0]);
    found = is_match ? element : found;
    return is_match;
  });
  return is_found || call.block == nullptr ? found : call.yield({call[0]});
}

}  // namespace

void add_array_changes(Library& library) {
  library.define_class("Array").methods.add({
      {"<<", array_push, 1},
      {"push append", array_push, {0, Arity::any}},
      {"unshift prepend", array_unshift, {0, Arity::any}},
      {"concat", array_concat, {0, Arity::any}},
      {"replace", array_replace, 1},
      {"clear", array_clear},
      {"reverse! sort!", array_rearrange},
      {"sort_by!", array_rearrange, 0, Trait::Iterates},
      {"rotate!", array_rearrange, {0, 1}},
      {"compact! uniq!", array_thin_out},
      {"flatten!", array_flatten_in_place, {0, 1}},
      {"map! collect!", array_map_in_place, 0, Trait::Iterates},
      {"select! filter! keep_if reject! delete_if", array_filter_in_place, 0, Trait::Iterates},
      {"delete", array_delete, 1},
  });
}

}  // namespace pwc::frontend::pbc::collections
