#include "compiler/frontend/pbc/ruby/span_loops.h"

#include <algorithm>
#include <string_view>

#include "compiler/frontend/pbc/ruby/sweep.h"

namespace pwc::frontend::pbc::spans {
namespace {

// The first rounds of a loop may fill caches, as `@holidays ||= ...` does, so that the rest change
// nothing. These are run for real if the span is too long to unroll, a week of them at most.
constexpr int most_rounds_to_warm_up = 7;
constexpr std::int64_t longest_unrolled_span = 400;

bool is_past_end(Machine& machine, const ItemRange& range) {
  return range.step > 0 ? machine.witness().less(range.last, range.first)
                        : machine.witness().less(range.first, range.last);
}

// Gives how many items it has run `round` for, unless that is all of them. It runs none for real
// unless `may_warm_up` allows it.
std::optional<int> try_rounds(Machine& machine, ItemRange range,
                              const std::function<void(ir::Number)>& round,
                              const std::function<bool()>& may_warm_up) {
  for (int done = 0;; ++done) {
    Sweep sweep(machine, range);
    if (sweep.run([&] { round(machine.algebra().item()); }) && sweep.commit({range})) {
      return std::nullopt;
    }

    if (done == most_rounds_to_warm_up || machine.span_floor || machine.unrolls_spans ||
        !may_warm_up() || longest_length(machine, range) <= longest_unrolled_span) {
      return done;
    }

    round(range.first);
    range.first = machine.algebra().add(range.first, range.step);
    if (!may_warm_up()) {
      return done + 1;
    }
    if (is_past_end(machine, range)) {
      return std::nullopt;
    }
  }
}

// The same for the elements of a spread, whose first has the index `start`.
std::optional<int> try_visiting(Machine& machine, const Spread& spread, ir::Number start,
                                const std::function<void(const Value&)>& visit, ir::Number* index,
                                const std::function<bool()>& is_undisturbed) {
  ir::Algebra& algebra = machine.algebra();

  const auto visit_group = [&](ir::Number item) {
    if (index != nullptr) {
      const ir::Number before =
          algebra.add(count_items(machine, {spread.first, item, spread.step}), -1);
      *index = algebra.add(start, algebra.multiply(before, std::ssize(spread.group)));
    }

    for (const Value& value : spread.group) {
      visit(stand_in(machine, value, item, spread.floor));
      if (index != nullptr) {
        *index = algebra.add(*index, 1);
      }
    }
  };

  if (spread.unrolled) {
    return 0;
  }
  return try_rounds(machine, range_of(spread), visit_group,
                    [&] { return spread.group.size() == 1 && is_undisturbed(); });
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
    } else if (const auto begun =
                   try_visiting(machine, *spread, done, visit, index, is_as_it_was)) {
      done = machine.algebra().add(done, *begun);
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

  const ItemRange range{first, last, static_cast<int>(step)};
  if (is_past_end(machine, range)) {
    return true;
  }

  if (const std::optional<int> begun = try_rounds(machine, range, visit, [] { return true; })) {
    const std::int64_t count = witness.pin(count_items(machine, range));

    for (std::int64_t index = *begun; index < count; ++index) {
      machine.spend(1);
      visit(machine.algebra().add(first, index * step));
    }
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
