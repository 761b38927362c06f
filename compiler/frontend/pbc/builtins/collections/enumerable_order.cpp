#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/collections/progressions.h"
#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/variables.h"

namespace pwc::frontend::pbc::collections {
namespace {

// The value is an element, and the key is what it is compared by.
struct Ranked {
  Value key;
  Value value;
};

// A call orders its elements by `<=>`, by a block that compares two, or, for the methods whose
// names end in `_by`, by a block that gives a key.
class Ordering {
 public:
  explicit Ordering(const Call& call) : call_(call), has_keys_(call.name.ends_with("_by")) {}

  Ranked rank(const Element& element) const {
    return {has_keys_ ? call_.yield({element.value}) : element.value, element.value};
  }

  bool is_before(const Ranked& left, const Ranked& right) const {
    call_.machine.spend(1);
    return is_natural() ? is_less(call_.machine, left.key, right.key)
                        : is_less(call_.machine, verdict(left, right), 0);
  }

  bool is_after(const Ranked& left, const Ranked& right) const {
    call_.machine.spend(1);
    return is_natural() ? is_greater(call_.machine, left.key, right.key)
                        : is_greater(call_.machine, verdict(left, right), 0);
  }

  Ranked lesser(const Ranked& best, const Ranked& other) const {
    if (are_ordinals(best, other)) {
      return merged(best, other, &ir::Algebra::minimum);
    }
    return is_before(other, best) ? other : best;
  }

  Ranked greater(const Ranked& best, const Ranked& other) const {
    if (are_ordinals(best, other)) {
      return merged(best, other, &ir::Algebra::maximum);
    }
    const bool is_beaten = call_.block == nullptr ? is_before(best, other) : is_after(other, best);
    return is_beaten ? other : best;
  }

 private:
  using Choice = ir::Number (ir::Algebra::*)(ir::Number, ir::Number);

  bool is_natural() const { return has_keys_ || call_.block == nullptr; }

  // The extreme of two Integers or two Dates is an expression, and needs no guard.
  bool are_ordinals(const Ranked& left, const Ranked& right) const {
    return call_.block == nullptr && ((left.key.is<Integer>() && right.key.is<Integer>()) ||
                                      (left.key.is<Date>() && right.key.is<Date>()));
  }

  Ranked merged(const Ranked& left, const Ranked& right, Choice choose) const {
    Machine& machine = call_.machine;
    const ir::Number chosen = (machine.algebra().*choose)(spans::ordinal(left.key).value_or(0),
                                                          spans::ordinal(right.key).value_or(0));

    const ir::Number number = tabulated_if_costly(machine, chosen);
    const Value value = left.key.is<Date>() ? Value(Date{number}) : Value(number);
    return {value, value};
  }

  Value verdict(const Ranked& left, const Ranked& right) const {
    Machine& machine = call_.machine;

    const Value result = call_.yield({left.key, right.key});
    if (result.is_nil()) {
      const bool is_shown = !right.key.is<Object>() || right.key.is<Symbol>();
      const ir::Text other =
          is_shown ? inspect(machine, right.key) : class_name_of(machine, right.key);
      machine.raise("ArgumentError", "comparison of " + class_name_of(machine, left.key) +
                                         " with " + other + " failed");
    }
    return result;
  }

  const Call& call_;
  bool has_keys_;
};

// This sort is stable and, unlike the standard library's, safe whatever the comparison answers.
std::vector<Ranked> merge_sorted(const std::vector<Ranked>& items, const Ordering& ordering) {
  if (items.size() < 2) {
    return items;
  }

  const auto middle = items.begin() + std::ssize(items) / 2;
  const std::vector<Ranked> front = merge_sorted({items.begin(), middle}, ordering);
  const std::vector<Ranked> back = merge_sorted({middle, items.end()}, ordering);

  std::vector<Ranked> result;
  result.reserve(items.size());

  auto left = front.begin();
  auto right = back.begin();
  while (left != front.end() && right != back.end()) {
    result.push_back(ordering.is_after(*left, *right) ? *right++ : *left++);
  }

  result.insert(result.end(), left, front.end());
  result.insert(result.end(), right, back.end());
  return result;
}

Array& sorted_elements(const Call& call) {
  Machine& machine = call.machine;
  const Ordering ordering(call);

  std::vector<Ranked> items;
  each_element(machine, call.self, [&](const Element& element) {
    machine.reserve_elements(items.size() + 1, 2);
    items.push_back(ordering.rank(element));
  });

  Array& result = machine.array();
  for (const Ranked& item : merge_sorted(items, ordering)) {
    push(machine, result, item.value);
  }
  return result;
}

Value enumerable_sort(Call& call) {
  return sorted_elements(call);
}

// One function serves both `min(n)` and `max(n)`.
Value several_extremes(const Call& call, bool is_max) {
  const std::int64_t wanted = call.integer(0);
  if (wanted < 0) {
    call.machine.raise("ArgumentError", "negative size (" + std::to_string(wanted) + ")");
  }

  Array& result = sorted_elements(call);
  std::vector<Value>& items = result.items(call.machine);
  if (is_max) {
    std::ranges::reverse(items);
  }

  items.resize(std::min(wanted, std::ssize(items)));
  return result;
}

Value enumerable_extreme(Call& call) {
  const bool is_max = call.name.starts_with("max");
  if (!call[0].is_nil()) {
    return several_extremes(call, is_max);
  }

  const Ordering ordering(call);
  std::optional<Ranked> best;

  each_element(call.machine, call.self, [&](const Element& element) {
    const Ranked item = ordering.rank(element);
    if (!best) {
      best = item;
    } else {
      best = is_max ? ordering.greater(*best, item) : ordering.lesser(*best, item);
    }
  });
  return best ? best->value : Value();
}

Value enumerable_minmax(Call& call) {
  const Ordering ordering(call);
  Ranked least;
  Ranked greatest;
  bool is_first = true;

  each_element(call.machine, call.self, [&](const Element& element) {
    const Ranked item = ordering.rank(element);
    least = is_first ? item : ordering.lesser(least, item);
    greatest = is_first ? item : ordering.greater(greatest, item);
    is_first = false;
  });
  return pair_of(call.machine, least.value, greatest.value);
}

// This makes `total` what `update` gives. In a loop over a span, which `serial` is older than, it
// can only be added to, by `operation`.
void update_total(Machine& machine, std::uint32_t serial, LazyValue& total,
                  std::string_view operation, const Value& operand,
                  const std::function<Value()>& update) {
  if (!spans::is_held_back(machine, serial) ||
      !spans::accumulate(machine, total, operation, [&] { return operand; })) {
    machine.will_change(serial);
    total = update();
  }
}

// A sum adds with `+`, except that it makes up for the rounding of Floats, as Ruby does.
class Sum {
 public:
  Sum(Machine& machine, const Value& start) : machine_(machine), total_(start) {}

  void add(const Value& value) {
    update_total(machine_, serial_, total_, "+", value, [&] { return plus(value); });
  }

  Value result() const {
    return lost_ == 0 ? total() : Float::of(expect_real(machine_, total()) + lost_);
  }

 private:
  Value total() const { return machine_.known_value(total_); }

  Value plus(const Value& value) {
    if (numbers::is_number(total()) && numbers::is_number(value) &&
        (total().is<Float>() || value.is<Float>())) {
      return plus_real(expect_real(machine_, value));
    }

    const Value sum = machine_.send(result(), "+", {value});
    lost_ = 0;
    return sum;
  }

  Value plus_real(double term) {
    const double before = expect_real(machine_, total());
    const double after = before + term;

    if (std::isfinite(after)) {
      const bool is_term_smaller = std::abs(before) >= std::abs(term);
      lost_ += is_term_smaller ? (before - after) + term : (term - after) + before;
    }
    return Float::of(after);
  }

  Machine& machine_;
  LazyValue total_;
  double lost_ = 0;
  std::uint32_t serial_ = machine_.next_serial();
};

// The sum is the size times the mean of the ends. It goes through `send`, which checks for
// overflow.
Value sum_of_count(Machine& machine, const Progression& count) {
  const ir::Number size = spans::size_of(machine, count);

  const Value reach = machine.send(machine.algebra().subtract(size, 1), "*", {count.step});
  const Value ends = machine.send(machine.send(count.first, "*", {2}), "+", {reach});
  return machine.send(machine.send(ends, "*", {size}), "/", {2});
}

Value enumerable_sum(Call& call) {
  Machine& machine = call.machine;
  const Value start = call.size() > 0 ? call[0] : 0;

  if (call.block == nullptr && start.is<Integer>()) {
    if (const std::optional<Progression> count = as_progression(machine, call.self);
        count && !count->is_of_dates) {
      return machine.send(start, "+", {sum_of_count(machine, *count)});
    }
  }

  Sum sum(machine, start);
  each_at_once(machine, call.self, [&](const Element& element) {
    sum.add(call.block != nullptr ? call.yield({element.value}) : element.value);
  });
  return sum.result();
}

// This is one round of `inject` with a block. In a loop over a span, which `serial` is older than,
// the block may give back the same object, or an Integer with something added.
void fold(const Call& call, std::uint32_t serial, LazyValue& total, const Value& element) {
  Machine& machine = call.machine;

  if (spans::is_held_back(machine, serial) &&
      spans::try_inject(machine, call.block, total, element)) {
    return;
  }

  const Value next = call.yield({machine.known_value(total), element});
  if (!next.is<Object>() || !total.is_same_object(next)) {
    machine.will_change(serial);
    total = next;
  }
}

Value enumerable_inject(Call& call) {
  Machine& machine = call.machine;

  const bool has_operator = call.size() == 2 || (call.size() == 1 && call.block == nullptr);
  const std::string name = has_operator ? call.word(call.size() - 1) : "";

  std::optional<LazyValue> total;
  if (call.size() == (has_operator ? 2U : 1U)) {
    total = call[0];
  }

  const std::uint32_t serial = machine.next_serial();

  each_at_once(machine, call.self, [&](const Element& element) {
    if (!total) {
      machine.will_change(serial);
      total = element.value;
    } else if (has_operator) {
      update_total(machine, serial, *total, name, element.value, [&] {
        return machine.send(machine.known_value(*total), name, {element.value});
      });
    } else {
      fold(call, serial, *total, element.value);
    }
  });
  return total ? machine.known_value(*total) : Value();
}

}  // namespace

void add_enumerable_order(Library& library) {
  library.define_module("Enumerable")
      .methods.add({
          {"sort", enumerable_sort},
          {"sort_by", enumerable_sort, 0, Trait::Iterates},
          {"min max", enumerable_extreme, {0, 1}},
          {"min_by max_by", enumerable_extreme, {0, 1}, Trait::Iterates},
          {"minmax", enumerable_minmax},
          {"minmax_by", enumerable_minmax, 0, Trait::Iterates},
          {"sum", enumerable_sum, {0, 1}},
          {"inject reduce", enumerable_inject, {0, 2}},
      });
}

}  // namespace pwc::frontend::pbc::collections
