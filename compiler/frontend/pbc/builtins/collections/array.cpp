#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/collections/progressions.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/loops.h"

namespace pwc::frontend::pbc::collections {
namespace {

Value array_new(Call& call) {
  Machine& machine = call.machine;

  if (call.size() == 0) {
    return machine.array();
  }
  if (call.size() == 1 && call[0].is<Array>()) {
    return copy_of(machine, call.array(0));
  }

  const ir::Number size = call.number(0);
  if (machine.witness().less(size, 0)) {
    machine.raise("ArgumentError", "negative array size");
  }

  Array& indices = spans::elements_of(machine, Progression{0, machine.algebra().subtract(size, 1)});
  return spans::map(machine, indices, [&](const Value& index) {
    return call.block != nullptr ? call.yield({index}) : call[1];
  });
}

Value array_of_arguments(Call& call) {
  return call.machine.array(call.arguments);
}

Value array_try_convert(Call& call) {
  Array* array = try_array(call.machine, call[0]);
  return array != nullptr ? Value(*array) : Value();
}

Value kernel_array(Call& call) {
  Machine& machine = call.machine;

  if (Array* array = try_array(machine, call[0])) {
    return *array;
  }
  if (machine.responds_to(call[0], "to_a")) {
    if (const Value converted = machine.send(call[0], "to_a"); !converted.is_nil()) {
      return expect_array(machine, converted);
    }
  }
  return machine.array({call[0]});
}

Value array_itself(Call& call) {
  return call.self;
}

Value array_copy(Call& call) {
  return finish_copy(call, copy_of(call.machine, call.receiver<Array>()));
}

Value array_size(Call& call) {
  return spans::size(call.machine, call.receiver<Array>());
}

Value array_is_empty(Call& call) {
  return call.receiver<Array>().is_empty();
}

Value array_each(Call& call) {
  each_at_once(call.machine, call.self,
               [&](const Element& element) { call.yield_for_effect({element.value}); });
  return call.self;
}

Value array_each_index(Call& call) {
  std::int64_t index = 0;

  each_element(call.machine, call.self, [&](const Element&) { call.yield({index++}); });
  return call.self;
}

// The walk goes from the last element until `is_done`, and gives the index at which it stopped.
Value walk_backwards(Call& call, const std::function<bool(const Value&)>& is_done) {
  Machine& machine = call.machine;
  auto& array = call.receiver<Array>();

  for (std::size_t end = array.items(machine).size(); end > 0;) {
    machine.spend(1);

    const Value element = array.items(machine)[--end];
    if (is_done(element)) {
      return end;
    }
    end = std::min(end, array.items(machine).size());
  }
  return {};
}

Value array_reverse_each(Call& call) {
  if (auto& array = call.receiver<Array>(); array.has_spans()) {
    const spans::ReadOnlyArray walked(array);

    spans::each(call.machine, spans::reverse(call.machine, array),
                [&](const Value& element) { call.yield_for_effect({element}); });
    return call.self;
  }

  walk_backwards(call, [&](const Value& element) {
    call.yield({element});
    return false;
  });
  return call.self;
}

Value array_rindex(Call& call) {
  if (call.size() == 0 && call.block == nullptr) {
    return enumerator_for(call);
  }

  return walk_backwards(call, [&](const Value& element) {
    return call.size() > 0 ? is_equal(call.machine, element, call[0])
                           : call.yield({element}).is_truthy();
  });
}

Value array_join(Call& call) {
  Machine& machine = call.machine;
  const ir::Text separator = call[0].is_nil() ? "" : call.text(0);

  return machine.string(spans::join(machine, call.receiver<Array>(), separator));
}

Value array_inspect(Call& call) {
  Machine& machine = call.machine;

  const RecursionCheck visit(machine, call.receiver<Array>());
  if (visit.is_repeated()) {
    return machine.string("[...]");
  }

  ir::Text text = "[";
  const char* separator = "";
  each_element(machine, call.self, [&](const Element& element) {
    append_text(machine, text, separator + inspect(machine, element.value));
    separator = ", ";
  });
  return machine.string(text + "]");
}

Value array_equal(Call& call) {
  return call[0].is<Array>() && is_equal(call.machine, call.self, call[0]);
}

Value array_eql(Call& call) {
  return call[0].is<Array>() && is_same_key(call.machine, call.self, call[0]);
}

Value array_compare(Call& call) {
  Machine& machine = call.machine;
  auto& left = call.receiver<Array>();

  Array* right = try_array(machine, call[0]);
  if (right == nullptr) {
    return {};
  }

  const RecursionCheck visit(machine, left, right);
  for (std::size_t index = 0; !visit.is_repeated(); ++index) {
    if (index >= std::min(left.items(machine).size(), right->items(machine).size())) {
      break;
    }

    machine.spend(1);
    const Value ours = left.items(machine)[index];
    const Value order = machine.send(ours, "<=>", {right->items(machine)[index]});
    if (!is_equal(machine, order, 0)) {
      return order;
    }
  }
  return machine.send(left.items(machine).size(), "<=>", {right->items(machine).size()});
}

Value array_plus(Call& call) {
  Array& result = copy_of(call.machine, call.receiver<Array>());
  spans::append(call.machine, result, call.array(0));
  return result;
}

Value array_times(Call& call) {
  Machine& machine = call.machine;
  auto& array = call.receiver<Array>();

  if (call[0].is<String>()) {
    return array_join(call);
  }

  const std::size_t times = count_argument(call, "negative argument");
  Array& result = machine.array();

  for (std::size_t round = 0; round < times && !array.is_empty(); ++round) {
    spans::append(machine, result, array);
  }
  return result;
}

Value array_reverse(Call& call) {
  return spans::reverse(call.machine, call.receiver<Array>());
}

Value array_compact(Call& call) {
  return spans::compact(call.machine, call.receiver<Array>());
}

Value array_flatten(Call& call) {
  const std::int64_t depth = call[0].is_nil() ? -1 : call.integer(0);
  return spans::flatten(call.machine, call.receiver<Array>(), depth);
}

Value array_rotate(Call& call) {
  Machine& machine = call.machine;
  const ir::Number by = call.size() > 0 ? call.number(0) : 1;

  Array& result = elements_of(machine, call.self);
  std::vector<Value>& items = result.items(machine);

  if (!items.empty()) {
    const ir::Number start = machine.algebra().modulo(by, std::ssize(items));
    std::rotate(items.begin(), items.begin() + machine.witness().pin(start), items.end());
  }
  return result;
}

}  // namespace

void add_array(Library& library) {
  BuiltinClass& array = library.define_class("Array");
  array.includes.emplace_back("Enumerable");

  array.class_methods.add({
      {"new", array_new, {0, 2}},
      {"[]", array_of_arguments, {0, Arity::any}},
      {"try_convert", array_try_convert, 1},
  });

  array.methods.add({
      {"to_a to_ary deconstruct", array_itself},
      {"dup clone", array_copy, {0, 1}},
      {"size length", array_size},
      {"empty?", array_is_empty},
      {"each", array_each, 0, Trait::Iterates},
      {"each_index", array_each_index, 0, Trait::Iterates},
      {"reverse_each", array_reverse_each, 0, Trait::Iterates},
      {"rindex", array_rindex, {0, 1}},
      {"join", array_join, {0, 1}},
      {"inspect to_s", array_inspect},
      {"==", array_equal, 1},
      {"eql?", array_eql, 1},
      {"<=>", array_compare, 1},
      {"+", array_plus, 1},
      {"*", array_times, 1},
      {"reverse", array_reverse},
      {"compact", array_compact},
      {"flatten", array_flatten, {0, 1}},
      {"rotate", array_rotate, {0, 1}},
  });

  array.methods.refuse("sample shuffle shuffle!",
                       "a plan must be the same at every build; to spread work, index or `rotate` "
                       "the list by a part of the date");
  array.methods.refuse("pack", "pwc's strings are text, not bytes; use `format` or `chr`");

  library.define_module("Kernel").methods.add({{"Array", kernel_array, 1}});
}

}  // namespace pwc::frontend::pbc::collections
