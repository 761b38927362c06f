#include <optional>
#include <string>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/membership.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/collections/progressions.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/loops.h"

namespace pwc::frontend::pbc::collections {
namespace {

Value enumerable_to_a(Call& call) {
  if (Array* span = as_span(call.machine, call.self)) {
    return copy_of(call.machine, *span);
  }
  return elements_of(call.machine, call.self);
}

Value enumerable_map(Call& call) {
  Machine& machine = call.machine;

  Array& result = machine.array();
  each_at_once(machine, call.self,
               [&](const Element& element) { push(machine, result, yield_parts(call, element)); });
  return result;
}

void push_flat(Machine& machine, Array& result, const Value& value) {
  if (Array* array = try_array(machine, value)) {
    spans::append(machine, result, *array);
  } else {
    push(machine, result, value);
  }
}

Value enumerable_flat_map(Call& call) {
  Machine& machine = call.machine;

  Array& result = machine.array();
  each_at_once(machine, call.self, [&](const Element& element) {
    push_flat(machine, result, yield_parts(call, element));
  });
  return result;
}

Value enumerable_filter_map(Call& call) {
  Array& result = call.machine.array();

  each_at_once(call.machine, call.self, [&](const Element& element) {
    const Value value = yield_parts(call, element);
    if (value.is_truthy()) {
      push(call.machine, result, value);
    }
  });
  return result;
}

Value enumerable_select(Call& call) {
  const bool wanted = call.name != "reject";
  Array& result = call.machine.array();

  each_at_once(call.machine, call.self, [&](const Element& element) {
    if (call.yield({element.value}).is_truthy() == wanted) {
      push(call.machine, result, element.value);
    }
  });
  return result;
}

Value enumerable_grep(Call& call) {
  Machine& machine = call.machine;
  const bool wanted = call.name == "grep";
  const LazyValue earlier_match = machine.saved_last_match();
  Array& result = machine.array();

  each_at_once(machine, call.self, [&](const Element& element) {
    if (is_case_equal(machine, call[0], element.value) == wanted) {
      push(machine, result, call.block != nullptr ? call.yield({element.value}) : element.value);
    }
  });

  if (call.block == nullptr) {
    machine.set_last_match(earlier_match);
  }
  return result;
}

Value enumerable_compact(Call& call) {
  return spans::compact(call.machine, *enumerable_to_a(call).as<Array>());
}

Value enumerable_uniq(Call& call) {
  Machine& machine = call.machine;

  Array* span = call.block == nullptr ? as_span(machine, call.self) : nullptr;
  if (Array* distinct = span != nullptr ? spans::try_uniq(machine, *span) : nullptr) {
    return *distinct;
  }

  Hash& seen = machine.hash();
  Array& result = machine.array();

  each_element(machine, call.self, [&](const Element& element) {
    const Value key = call.block != nullptr ? yield_parts(call, element) : element.value;
    if (!seen.find(machine, key)) {
      seen.store(machine, key, true);
      push(machine, result, element.value);
    }
  });
  return result;
}

Value enumerable_find(Call& call) {
  Value found;

  const bool is_found = find_at_once(call.machine, call.self, [&](const Element& element) {
    found = element.value;
    return call.yield({element.value}).is_truthy();
  });

  if (is_found) {
    return found;
  }
  return call[0].is_nil() ? Value() : call.machine.send(call[0], "call");
}

// An element is sought if it equals the argument or, without one, passes the block.
bool is_sought(Call& call, const Element& element) {
  if (call.size() > 0) {
    return is_equal(call.machine, element.value, call[0]);
  }
  return call.block == nullptr || yield_parts(call, element).is_truthy();
}

Value enumerable_find_index(Call& call) {
  if (call.size() == 0 && call.block == nullptr) {
    return enumerator_for(call);
  }

  ir::Number index;
  const auto is_it = [&](const Element& element) { return is_sought(call, element); };
  return find_at_once(call.machine, call.self, is_it, &index) ? Value(index) : Value();
}

Value enumerable_count(Call& call) {
  Machine& machine = call.machine;

  if (call.size() == 0 && call.block == nullptr) {
    if (const std::optional<Progression> count = as_progression(machine, call.self)) {
      return spans::size_of(machine, *count);
    }
    if (auto* array = call.self.as<Array>()) {
      return spans::size(machine, *array);
    }
  }

  Array& marks = machine.array();
  each_at_once(machine, call.self, [&](const Element& element) {
    if (is_sought(call, element)) {
      push(machine, marks, true);
    }
  });
  return spans::size(machine, marks);
}

Value enumerable_include(Call& call) {
  if (call.self.is<Array>()) {
    if (const std::optional<bool> answer = is_listed(call.machine, call[0], call.self)) {
      return *answer;
    }
  }

  return find_at_once(call.machine, call.self,
                      [&](const Element& element) { return is_sought(call, element); });
}

// `all?` and its kin share this test.
bool passes_test(Call& call, const Element& element) {
  if (call.size() > 0) {
    return is_case_equal(call.machine, call[0], element.value);
  }
  return (call.block != nullptr ? yield_parts(call, element) : element.value).is_truthy();
}

// The answer is true if the test gives `outcome` for some element.
bool some_test_gives(Call& call, bool outcome) {
  Machine& machine = call.machine;
  Value source = call.self;

  // Where the items of a span are alike in being true or not, one can speak for them all.
  Array* span = call.size() == 0 && call.block == nullptr ? as_span(machine, source) : nullptr;
  if (Array* truths = span != nullptr ? spans::try_truth_values(machine, *span) : nullptr) {
    source = *truths;
  }

  return find_at_once(machine, source, [&](const Element& element) {
    return passes_test(call, element) == outcome;
  });
}

Value enumerable_all(Call& call) {
  return !some_test_gives(call, false);
}

Value enumerable_any(Call& call) {
  return some_test_gives(call, true);
}

Value enumerable_none(Call& call) {
  return !some_test_gives(call, true);
}

Value enumerable_one(Call& call) {
  int passed = 0;

  each_until(call.machine, call.self, [&](const Element& element) {
    passed += passes_test(call, element) ? 1 : 0;
    return passed > 1;
  });
  return passed == 1;
}

Value enumerable_take(Call& call) {
  Machine& machine = call.machine;

  const std::optional<Progression> count = as_progression(machine, call.self);
  if (count && !machine.witness().less(call.number(0), 0)) {
    return spans::elements_of(machine, spans::head_of(machine, *count, call.number(0)));
  }

  if (call.self.is<Array>() && !machine.witness().less(call.number(0), 0)) {
    return machine.send(call.self, "first", {call[0]});
  }

  const std::size_t size = count_argument(call, "attempt to take negative size");
  Array& result = machine.array();

  if (size > 0) {
    each_until(machine, call.self, [&](const Element& element) {
      push(machine, result, element.value);
      return result.items(machine).size() == size;
    });
  }
  return result;
}

Value enumerable_first(Call& call) {
  Machine& machine = call.machine;

  if (call.size() > 0) {
    return enumerable_take(call);
  }
  if (const std::optional<Progression> count = as_progression(machine, call.self)) {
    const bool is_empty = machine.witness().equal(spans::size_of(machine, *count), 0);
    return is_empty ? Value() : count->element(count->first);
  }

  Value first;
  each_until(machine, call.self, [&](const Element& element) {
    first = element.value;
    return true;
  });
  return first;
}

Value enumerable_take_while(Call& call) {
  Array& result = call.machine.array();

  find_at_once(call.machine, call.self, [&](const Element& element) {
    if (!yield_parts(call, element).is_truthy()) {
      return true;
    }
    push(call.machine, result, element.value);
    return false;
  });
  return result;
}

Value enumerable_drop(Call& call) {
  Machine& machine = call.machine;
  std::size_t to_drop = count_argument(call, "attempt to drop negative size");

  if (std::optional<Progression> count = as_progression(machine, call.self);
      count && to_drop < INT32_MAX) {
    count->first =
        machine.algebra().add(count->first, static_cast<std::int64_t>(to_drop) * count->step);
    return spans::elements_of(machine, *count);
  }

  if (auto* array = call.self.as<Array>(); array != nullptr && spans::can_slice(machine, *array)) {
    const ir::Number size = spans::size(machine, *array);
    return spans::slice(machine, *array, call.number(0), size);
  }

  Array& result = machine.array();
  each_element(machine, call.self, [&](const Element& element) {
    if (to_drop > 0) {
      --to_drop;
    } else {
      push(machine, result, element.value);
    }
  });
  return result;
}

Value enumerable_drop_while(Call& call) {
  Array& result = call.machine.array();

  each_element(call.machine, call.self, [&](const Element& element) {
    if (!result.is_empty() || !call.yield({element.value}).is_truthy()) {
      push(call.machine, result, element.value);
    }
  });
  return result;
}

Value enumerable_each_with_index(Call& call) {
  if (Array* span = as_span(call.machine, call.self)) {
    ir::Number position;
    const auto yield = [&](const Value& value) { call.yield_for_effect({value, position}); };

    spans::each(call.machine, *span, yield, &position);
    return call.self;
  }

  std::int64_t index = 0;

  each_element(call.machine, call.self, [&](const Element& element) {
    call.yield({element.value, index++});
  });
  return call.self;
}

Value enumerable_each_with_object(Call& call) {
  each_at_once(call.machine, call.self, [&](const Element& element) {
    call.yield_for_effect({element.value, call[0]});
  });
  return call[0];
}

Value enumerable_each_entry(Call& call) {
  each_at_once(call.machine, call.self,
               [&](const Element& element) { call.yield_for_effect({element.value}); });
  return call.self;
}

Value enumerable_reverse_each(Call& call) {
  Machine& machine = call.machine;

  machine.send(enumerable_to_a(call), "reverse_each", {}, call.block);
  return call.self;
}

const std::vector<Value>& expect_pair(const Call& call, const Value& value, std::int64_t index) {
  Machine& machine = call.machine;
  const bool is_of_array = call.self.is<Array>();
  const std::string place = is_of_array ? " at " + std::to_string(index) : "";

  Array* pair = try_array(machine, value);
  if (pair == nullptr) {
    machine.raise("TypeError", "wrong element type " + class_name_of(machine, value) + place +
                                   " (expected array)");
  }

  const std::vector<Value>& items = pair->items(machine);
  if (items.size() != 2) {
    const std::string subject = is_of_array ? "" : "element has ";
    machine.raise("ArgumentError", subject + "wrong array length" + place + " (expected 2, was " +
                                       std::to_string(items.size()) + ")");
  }
  return items;
}

Value enumerable_to_h(Call& call) {
  Hash& result = call.machine.hash();
  std::int64_t index = 0;

  each_element(call.machine, call.self, [&](const Element& element) {
    const Value value = call.block != nullptr ? yield_parts(call, element) : element.value;
    const std::vector<Value> pair = expect_pair(call, value, index++);
    result.store(call.machine, pair[0], pair[1]);
  });
  return result;
}

}  // namespace

void add_enumerable(Library& library) {
  library.define_module("Enumerable")
      .methods.add({
          {"to_a entries", enumerable_to_a},
          {"to_h", enumerable_to_h},
          {"map collect", enumerable_map, 0, Trait::Iterates},
          {"flat_map collect_concat", enumerable_flat_map, 0, Trait::Iterates},
          {"filter_map", enumerable_filter_map, 0, Trait::Iterates},
          {"select filter find_all reject", enumerable_select, 0, Trait::Iterates},
          {"grep grep_v", enumerable_grep, 1},
          {"compact", enumerable_compact},
          {"uniq", enumerable_uniq},
          {"find detect", enumerable_find, {0, 1}, Trait::Iterates},
          {"find_index", enumerable_find_index, {0, 1}},
          {"count", enumerable_count, {0, 1}},
          {"include? member?", enumerable_include, 1},
          {"all?", enumerable_all, {0, 1}},
          {"any?", enumerable_any, {0, 1}},
          {"none?", enumerable_none, {0, 1}},
          {"one?", enumerable_one, {0, 1}},
          {"first", enumerable_first, {0, 1}},
          {"take", enumerable_take, 1},
          {"take_while", enumerable_take_while, 0, Trait::Iterates},
          {"drop", enumerable_drop, 1},
          {"drop_while", enumerable_drop_while, 0, Trait::Iterates},
          {"each_with_index", enumerable_each_with_index, 0, Trait::Iterates},
          {"each_with_object", enumerable_each_with_object, 1, Trait::Iterates},
          {"each_entry", enumerable_each_entry, 0, Trait::Iterates},
          {"reverse_each", enumerable_reverse_each, 0, Trait::Iterates},
      });

  library.define_class("Array").methods.add({{"index", enumerable_find_index, {0, 1}}});
}

}  // namespace pwc::frontend::pbc::collections
