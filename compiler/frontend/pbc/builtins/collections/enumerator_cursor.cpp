#include <optional>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/collections/progressions.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/scope.h"

namespace pwc::frontend::pbc::collections {
namespace {

[[noreturn]] void refuse_replay(Machine& machine) {
  machine.refuse(
      "`next` and `peek` need an Enumerator that changes nothing outside itself, and whose "
      "elements stay the same",
      "use `each`, `first(n)` or `Enumerator.produce`");
}

// Ruby suspends the enumeration between elements. Without fibers, it is run again from the start
// for each one, which gives the same as long as running it has no effects.
std::optional<Value> replay(Machine& machine, Enumerator& enumerator) {
  const bool is_in_span = machine.state.floor.has_value();
  std::size_t index = 0;
  std::optional<Value> next;

  try {
    spans::Scope scope(machine, machine.next_serial());
    scope.keep_matches();

    each_until(machine, enumerator, [&](const Element& element) {
      if (index >= enumerator.reached.size()) {
        next = element.value;
      } else if (!is_equal(machine, element.value, Value(enumerator.reached[index++]))) {
        refuse_replay(machine);
      }
      return next.has_value();
    });
  } catch (const SpanEscape&) {
    if (is_in_span) {
      throw;
    }
    refuse_replay(machine);
  }
  return next;
}

// The result is the element after those that have been reached.
std::optional<Value> reach_further(Machine& machine, Enumerator& enumerator) {
  const std::int64_t index = std::ssize(enumerator.reached);

  if (enumerator.producer) {
    return enumerator.producer(enumerator.reached);
  }

  if (const std::optional<Progression> count = as_progression(machine, enumerator)) {
    if (!machine.witness().less(index, spans::size_of(machine, *count))) {
      return std::nullopt;
    }
    return count->element(machine.algebra().add(count->first, index * count->step));
  }

  auto* array = enumerator.receiver.as<Array>();
  const bool is_cycle = enumerator.method == "cycle" && enumerator.arguments.empty();
  if (array == nullptr || (enumerator.method != "each" && !is_cycle)) {
    return replay(machine, enumerator);
  }

  const std::vector<Value>& items = array->items(machine);
  if (items.empty() || (!is_cycle && index >= std::ssize(items))) {
    return std::nullopt;
  }
  return items[index % items.size()];
}

Value enumerator_peek(Call& call) {
  Machine& machine = call.machine;
  auto& enumerator = call.receiver<Enumerator>();
  machine.will_change(enumerator.serial);

  const std::size_t position = enumerator.position;
  if (position == enumerator.reached.size()) {
    const std::optional<Value> element = reach_further(machine, enumerator);
    if (!element) {
      machine.raise("StopIteration", "iteration reached an end");
    }
    if (position != enumerator.position || position != enumerator.reached.size()) {
      refuse_replay(machine);
    }

    machine.reserve_elements(position + 1, 1);
    enumerator.reached.push_back(*element);
  }
  return enumerator.reached[position];
}

Value enumerator_next(Call& call) {
  const Value element = enumerator_peek(call);

  ++call.receiver<Enumerator>().position;
  return element;
}

Value enumerator_rewind(Call& call) {
  auto& enumerator = call.receiver<Enumerator>();
  call.machine.will_change(enumerator.serial);

  enumerator.reached.clear();
  enumerator.position = 0;
  return call.self;
}

}  // namespace

void add_enumerator_cursor(Library& library) {
  MethodTable& methods = library.define_class("Enumerator").methods;

  methods.add({
      {"next", enumerator_next},
      {"peek", enumerator_peek},
      {"rewind", enumerator_rewind},
  });
  methods.refuse("next_values peek_values feed", "use `next`, `peek` or `with_index`");
}

}  // namespace pwc::frontend::pbc::collections
