#include "compiler/frontend/pbc/spans/loops.h"

#include <vector>

#include "compiler/frontend/pbc/spans/scope.h"
#include "compiler/frontend/pbc/spans/symbolic_loop.h"

namespace pwc::frontend::pbc::spans {
namespace {

// A round that a symbolic loop cannot take is run for real, if the span is too long to unroll. It
// may leave the loop, or fill a cache as `@holidays ||= ...` does, so that the rest change nothing.
constexpr int most_real_rounds = 7;
constexpr std::int64_t longest_unrolled_span = 400;

constexpr int most_symbolic_runs = 32;

// `round` is run for as many items at once as it can be, and for the rest one by one.
void run_rounds(Machine& machine, ItemRange range, const std::function<void(ir::Number)>& round) {
  ir::Algebra& algebra = machine.algebra();
  int real_rounds = 0;

  for (int runs = 0; can_run_at_once(machine) && runs < most_symbolic_runs; ++runs) {
    const bool may_run_one =
        real_rounds < most_real_rounds && longest_length(machine, range) > longest_unrolled_span;

    SymbolicLoop loop(machine, range);
    if (loop.run([&] { round(algebra.item()); }, may_run_one) && loop.commit({loop.items()})) {
      if (loop.items().last == range.last) {
        return;
      }
      range.first = last_item(machine, {loop.items()});
    } else if (may_run_one) {
      ++real_rounds;
      round(range.first);
    } else {
      break;
    }

    range.first = algebra.add(range.first, range.step);
    if (is_empty(machine, range)) {
      return;
    }
  }

  const std::int64_t count = machine.witness().pin(count_items(machine, range));
  for (std::int64_t index = 0; index < count; ++index) {
    machine.spend(1);
    round(algebra.add(range.first, index * range.step));
  }
}

}  // namespace

void each(Machine& machine, Array& array, const std::function<void(const Value&)>& visit,
          ir::Number* index) {
  ir::Algebra& algebra = machine.algebra();

  const auto visit_at = [&](const Value element, ir::Number position) {
    machine.spend(1);
    if (index != nullptr) {
      *index = position;
    }
    visit(element);
  };

  // A visit can change a plain array.
  if (array.refresh(); !array.has_spans()) {
    for (std::int64_t position = 0; position < std::ssize(array.items(machine)); ++position) {
      visit_at(array.items(machine)[position], position);
    }
    return;
  }

  const ReadOnlyArray walked(array);
  ir::Number done = 0;

  for (const Value& part : std::vector(parts(array))) {
    const auto* comprehension = part.as<Comprehension>();
    if (comprehension == nullptr) {
      visit_at(part, done);
      done = algebra.add(done, 1);
      continue;
    }

    run_rounds(machine, range_of(*comprehension), [&](ir::Number item) {
      ir::Number position = done;
      if (index != nullptr) {
        const ir::Number before = algebra.add(
            count_items(machine, {comprehension->first, item, comprehension->step}), -1);
        position = algebra.add(done, algebra.multiply(before, std::ssize(comprehension->group)));
      }

      for (const Value& value : comprehension->group) {
        visit_at(stand_in(machine, value, item, comprehension->floor), position);
        position = algebra.add(position, 1);
      }
    });
    done = algebra.add(done, count_elements(machine, *comprehension));
  }
}

bool try_counting(Machine& machine, ir::Number first, ir::Number last, std::int64_t step,
                  const std::function<void(ir::Number)>& visit) {
  constexpr std::int64_t farthest = std::int64_t{1} << 60;
  Witness& witness = machine.witness();

  if (first.term() == last.term() || step < -INT32_MAX || step > INT32_MAX ||
      !witness.bounds(first).within(-farthest, farthest) ||
      !witness.bounds(last).within(-farthest, farthest)) {
    return false;
  }

  const ItemRange range{first, last, static_cast<int>(step)};
  if (!is_empty(machine, range)) {
    run_rounds(machine, range, visit);
  }
  return true;
}

}  // namespace pwc::frontend::pbc::spans
