#include "compiler/frontend/pbc/ruby/span_loops.h"

#include <algorithm>
#include <string_view>

#include "compiler/frontend/pbc/ruby/sweep.h"

namespace pwc::frontend::pbc::spans {
namespace {

// The spread's first element has the index `start`.
bool try_visiting(Machine& machine, const Spread& spread, ir::Number start,
                  const std::function<void(const Value&)>& visit, ir::Number* index) {
  ir::Algebra& algebra = machine.algebra();
  const ItemRange range = range_of(spread);

  const auto visit_group = [&] {
    if (index != nullptr) {
      const ir::Number count = count_items(machine, {range.first, algebra.item(), range.step});
      *index =
          algebra.add(start, algebra.multiply(algebra.add(count, -1), std::ssize(spread.group)));
    }

    for (const Value& value : spread.group) {
      visit(stand_in(machine, value, algebra.item(), spread.floor));
      if (index != nullptr) {
        *index = algebra.add(*index, 1);
      }
    }
  };

  Sweep sweep(machine, range);
  return !spread.unrolled && sweep.run(visit_group) && sweep.commit({range});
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
  const auto visit_one = [&](const Value element, ir::Number position) {
    machine.spend(1);
    if (index != nullptr) {
      *index = position;
    }
    visit(element);
  };

  // A visit can change the array, or unroll it.
  const std::size_t size = parts(array).size();
  const auto is_as_it_was = [&] { return array.may_have_spans && array.parts.size() == size; };

  ir::Number done = 0;
  std::size_t next = 0;

  for (; next < size && is_as_it_was(); ++next) {
    const auto* spread = array.parts[next].as<Spread>();

    if (spread == nullptr) {
      visit_one(array.parts[next], done);
    } else if (!try_visiting(machine, *spread, done, visit, index)) {
      break;
    }
    done = machine.algebra().add(done, spread != nullptr ? size_of(machine, *spread) : 1);
  }

  if (next == size && is_as_it_was()) {
    return;
  }
  for (std::int64_t position = machine.witness().pin(done);
       position < std::ssize(array.items(machine)); ++position) {
    visit_one(array.parts[position], position);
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
  if (step > 0 ? witness.less(last, first) : witness.less(first, last)) {
    return true;
  }

  const ItemRange range{first, last, static_cast<int>(step)};
  Sweep sweep(machine, range);
  return sweep.run([&] { visit(machine.algebra().item()); }) && sweep.commit({range});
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
