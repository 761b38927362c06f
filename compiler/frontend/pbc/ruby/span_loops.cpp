#include "compiler/frontend/pbc/ruby/span_loops.h"

#include <algorithm>
#include <string_view>

#include "compiler/frontend/pbc/ruby/sweep.h"

namespace pwc::frontend::pbc::spans {
namespace {

// A round that a sweep cannot take is run for real, if the span is too long to unroll. It may leave
// the loop, or fill a cache as `@holidays ||= ...` does, so that the rest change nothing.
constexpr int most_real_rounds = 7;
constexpr std::int64_t longest_unrolled_span = 400;

constexpr int most_sweeps = 32;

// Runs `round` for each item: for as many at once as it can, and for the rest one by one.
void run_rounds(Machine& machine, ItemRange range, const std::function<void(ir::Number)>& round) {
  ir::Algebra& algebra = machine.algebra();
  int real_rounds = 0;

  for (int sweeps = 0; machine.can_sweep() && sweeps < most_sweeps; ++sweeps) {
    const bool may_run_one =
        real_rounds < most_real_rounds && longest_length(machine, range) > longest_unrolled_span;

    Sweep sweep(machine, range);
    if (sweep.run([&] { round(algebra.item()); }, may_run_one) && sweep.commit({sweep.items()})) {
      if (sweep.items().last == range.last) {
        return;
      }
      range.first = last_item(machine, {sweep.items()});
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

// Whether no value of a spread can equal any other value of the array, as their beginnings show.
bool are_spreads_apart(Machine& machine, const std::vector<Value>& parts) {
  struct Beginning {
    std::string_view text;
    bool is_spread;
  };

  std::vector<Beginning> beginnings;

  for (const Value& part : parts) {
    const auto* spread = part.as<Spread>();

    for (const Value& value : spread != nullptr ? spread->group : std::vector{part}) {
      const auto* string = value.as<String>();
      beginnings.push_back(
          {string != nullptr ? string->text.literal_before(0) : "", spread != nullptr});
    }
  }

  for (const Beginning& one : beginnings) {
    const auto may_equal = [&](const Beginning& other) {
      return &other != &one &&
             (one.text.starts_with(other.text) || other.text.starts_with(one.text));
    };

    machine.spend(one.is_spread ? std::ssize(beginnings) : 1);
    if (one.is_spread && std::ranges::any_of(beginnings, may_equal)) {
      return false;
    }
  }
  return true;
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
  if (parts(array); !array.may_have_spans) {
    for (std::int64_t position = 0; position < std::ssize(array.items(machine)); ++position) {
      visit_at(array.parts[position], position);
    }
    return;
  }

  const Unchanging walked(array);
  ir::Number done = 0;

  for (const Value& part : std::vector(array.parts)) {
    const auto* spread = part.as<Spread>();
    if (spread == nullptr) {
      visit_at(part, done);
      done = algebra.add(done, 1);
      continue;
    }

    run_rounds(machine, range_of(*spread), [&](ir::Number item) {
      ir::Number position = done;
      if (index != nullptr) {
        const ir::Number before =
            algebra.add(count_items(machine, {spread->first, item, spread->step}), -1);
        position = algebra.add(done, algebra.multiply(before, std::ssize(spread->group)));
      }

      for (const Value& value : spread->group) {
        visit_at(stand_in(machine, value, item, spread->floor), position);
        position = algebra.add(position, 1);
      }
    });
    done = algebra.add(done, size_of(machine, *spread));
  }
}

bool try_counting(Machine& machine, ir::Number first, ir::Number last, std::int64_t step,
                  const std::function<void(ir::Number)>& visit) {
  constexpr std::int64_t farthest = std::int64_t{1} << 60;
  Witness& witness = machine.witness();

  if (first.base == last.base || step < -INT32_MAX || step > INT32_MAX ||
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

Array* try_uniq(Machine& machine, Array& array) {
  if (machine.span_floor || !are_spreads_apart(machine, parts(array))) {
    return nullptr;
  }

  Array& result = machine.array();
  Hash& seen = machine.hash();

  for (const Value& part : std::vector(array.parts)) {
    if (auto* spread = part.as<Spread>()) {
      Spread* distinct = without_repeats(machine, *spread);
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

}  // namespace pwc::frontend::pbc::spans
