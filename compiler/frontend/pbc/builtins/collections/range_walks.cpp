#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <string>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/collections/progressions.h"
#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/real_steps.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::collections {
namespace {

using Yielder = std::function<void(const Value&)>;

// The walk goes from the range's start by `advance` until the end is passed. `direction` is 1 or
// -1.
void walk_while_inside(Machine& machine, const Range& range, int direction,
                       const std::function<Value(const Value&)>& advance, const Yielder& yield) {
  Witness& witness = machine.witness();

  for (Value value = range.first;; value = advance(value)) {
    machine.spend(1);

    const std::optional<ir::Number> order =
        range.last.is_nil() ? -direction : order_of(machine, value, range.last);
    if (!order) {
      return;
    }

    const bool is_inside = direction > 0 ? witness.less(*order, 0) : witness.less(0, *order);
    if (!is_inside) {
      if (!range.excludes_end && witness.equal(*order, 0)) {
        yield(value);
      }
      return;
    }
    yield(value);
  }
}

// Strings and Symbols have rules of their own, which `String#upto` knows.
void walk_words(Machine& machine, const Range& range, const Yielder& yield) {
  const BorrowedBlock block(machine, [&](const Element& word) {
    yield(range.first.is<Symbol>() ? machine.send(word.value, "to_sym") : word.value);
    return Value();
  });

  const Value first = machine.string(to_text(machine, range.first));
  const Value last = machine.string(to_text(machine, range.last));
  machine.send(first, "upto", {last, range.excludes_end}, &block.proc());
}

void walk_successors(Machine& machine, const Range& range, const Yielder& yield) {
  if ((range.first.is<String>() || range.first.is<Symbol>()) && !range.last.is_nil()) {
    walk_words(machine, range, yield);
    return;
  }

  if (!machine.responds_to(range.first, "succ")) {
    machine.raise("TypeError", "can't iterate from " + class_name_of(machine, range.first));
  }

  const auto successor = [&](const Value& value) { return machine.send(value, "succ"); };
  walk_while_inside(machine, range, 1, successor, yield);
}

Value range_each(Call& call) {
  if (const std::optional<Progression> count = as_progression(call.machine, call.self)) {
    spans::walk(call.machine, *count, *call.block);
  } else {
    walk_successors(call.machine, call.receiver<Range>(),
                    [&](const Value& value) { call.yield({value}); });
  }
  return call.self;
}

bool has_floats(const Range& range, const Value& step) {
  return range.first.is<Float>() || range.last.is<Float>() || step.is<Float>();
}

bool is_range_of_numbers(const Range& range) {
  return numbers::is_number(range.first) && (range.last.is_nil() || numbers::is_number(range.last));
}

void step_through_numbers(Machine& machine, const Range& range, const Value& step,
                          const Yielder& yield) {
  if (has_floats(range, step)) {
    numbers::RealSteps(machine, range, step).each(yield);
    return;
  }

  const auto advance = [&](const Value& value) { return machine.send(value, "+", {step}); };
  walk_while_inside(machine, range, is_less(machine, step, 0) ? -1 : 1, advance, yield);
}

Value count_steps(Machine& machine, const Range& range, const Value& step) {
  if (has_floats(range, step) || range.last.is_nil()) {
    const double size = numbers::RealSteps(machine, range, step).size();
    return std::isinf(size) ? Float::of(size) : machine.send(Float::of(size), "to_i");
  }

  const Value distance = machine.send(range.last, "-", {range.first});
  const Value strides = machine.send(distance, "div", {step});
  if (is_less(machine, strides, 0)) {
    return 0;
  }

  const bool lands_on_end = is_equal(machine, machine.send(strides, "*", {step}), distance);
  return machine.send(strides, "+", {range.excludes_end && lands_on_end ? 0 : 1});
}

// This does what `step` does with a block, except that numbers can be stepped through backwards.
void step_through(Machine& machine, Enumerator& steps, const Value& step, Proc& block) {
  const auto& range = *steps.receiver.as<Range>();
  const Yielder yield = [&](const Value& value) { machine.call(block, {value}); };

  if (const std::optional<Progression> count = as_progression(machine, Value(steps))) {
    spans::walk(machine, *count, block);
  } else if (is_range_of_numbers(range)) {
    step_through_numbers(machine, range, step, yield);
  } else {
    const std::int64_t stride = machine.witness().pin(expect_number(machine, step));
    std::int64_t index = 0;

    walk_successors(machine, range, [&](const Value& value) {
      if (index++ % stride == 0) {
        yield(value);
      }
    });
  }
}

Value range_step(Call& call) {
  Machine& machine = call.machine;
  const auto& range = call.receiver<Range>();
  const bool is_arithmetic = is_range_of_numbers(range);

  const Value given = call.size() > 0 ? call[0] : 1;
  const Value step =
      is_arithmetic && numbers::is_number(given) ? given : expect_number(machine, given);

  if (!is_arithmetic && !given.is<Integer>()) {
    machine.refuse("pwc steps through a range of " + class_name_of(machine, range.first) +
                   " only by a whole number");
  }
  if (is_equal(machine, step, 0)) {
    machine.raise("ArgumentError", "step can't be 0");
  }
  if ((call.block != nullptr || !is_arithmetic) && is_less(machine, step, 0)) {
    machine.raise("ArgumentError", "step can't be negative");
  }

  Enumerator& steps = enumerator_for(call);
  steps.generator = [&machine, &steps, step](Proc& block) {
    step_through(machine, steps, step, block);
    return steps.receiver;
  };
  steps.size = [&machine, &range, step, is_arithmetic] {
    return is_arithmetic ? count_steps(machine, range, step) : Value();
  };
  return call.block != nullptr ? steps.generator(*call.block) : steps;
}

Value range_size(Call& call) {
  Machine& machine = call.machine;
  const auto& range = call.receiver<Range>();

  if (range.first.is_nil()) {
    return Float::of(HUGE_VAL);
  }
  if (!is_range_of_numbers(range)) {
    return {};
  }

  const std::optional<Progression> count = as_progression(machine, call.self);
  return count ? spans::size_of(machine, *count) : count_steps(machine, range, 1);
}

Value range_bsearch(Call& call) {
  Machine& machine = call.machine;

  const std::optional<Progression> count = as_progression(machine, call.self);
  if (!count || count->is_of_dates) {
    machine.refuse("pwc has `bsearch` only for a range between two Integers", "use `find`");
  }

  std::int64_t low = machine.witness().pin(count->first);
  std::int64_t high = machine.witness().pin(count->last);
  Value found;

  while (low <= high) {
    const std::int64_t middle = std::midpoint(high, low);
    const Value answer = call.yield({middle});

    if (answer.is_truthy() && !answer.is<bool>() && !numbers::is_number(answer)) {
      machine.raise("TypeError", "wrong argument type " + class_name_of(machine, answer) +
                                     " (must be numeric, true, false or nil)");
    }
    if (numbers::is_number(answer) && is_equal(machine, answer, 0)) {
      return middle;
    }

    if (numbers::is_number(answer) ? is_less(machine, answer, 0) : answer.is_truthy()) {
      found = numbers::is_number(answer) ? found : middle;
      high = middle - 1;
    } else {
      low = middle + 1;
    }
  }
  return found;
}

}  // namespace

void add_range_walks(Library& library) {
  library.define_class("Range").methods.add({
      {"each", range_each, 0, Trait::Iterates},
      {"step", range_step, {0, 1}},
      {"%", range_step, 1},
      {"size", range_size},
      {"bsearch", range_bsearch, 0, Trait::Iterates},
  });
}

}  // namespace pwc::frontend::pbc::collections
