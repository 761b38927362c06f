#include "compiler/frontend/pbc/spans/symbolic_loop.h"

#include <algorithm>
#include <utility>

#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/scope.h"

namespace pwc::frontend::pbc::spans {
namespace {

constexpr std::size_t most_cases = 500;
constexpr int most_cuts = 16;

// A span that is never longer is unrolled instead, which gives a plainer plan than tables do.
constexpr std::int64_t longest_unsplit_span = 7;

const Unset* variable_of(const Value& nil) {
  return is_gap(nil) ? nullptr : cause_of(nil);
}

// Two values that the body made are alike if one could stand for the other.
bool are_alike(const Value& one, const Value& other, std::uint32_t floor) {
  const Object* left = one.as<Object>();
  const Object* right = other.as<Object>();

  if (left == nullptr || right == nullptr) {
    const std::optional<ir::Number> number = spans::ordinal(one);
    if (number) {
      return one.is<Date>() == other.is<Date>() && number == spans::ordinal(other);
    }
    return one.is_nil()
               ? other.is_nil() && variable_of(one) == variable_of(other)
               : one.is<bool>() && other.is<bool>() && one.is_truthy() == other.is_truthy();
  }
  if (left == right || left->serial < floor || right->serial < floor) {
    return left == right;
  }

  if (one.is<Array>() && other.is<Array>()) {
    const auto alike = [&](const Value& a, const Value& b) { return are_alike(a, b, floor); };
    return std::ranges::equal(Comprehension::parts_of(*one.as<Array>()).values,
                              Comprehension::parts_of(*other.as<Array>()).values, alike);
  }
  return one.is<String>() && other.is<String>() && left->is_frozen == right->is_frozen &&
         one.as<String>()->text == other.as<String>()->text;
}

// This is false if the work did something that cannot be held back. Cases and cuts are left to the
// caller.
bool runs_to_end(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const NeedsCases&) {
    throw;
  } catch (const NeedsCut&) {
    throw;
  } catch (const SpanEscape&) {
  } catch (const RubyError&) {
  } catch (const Fatal&) {
  } catch (const NonLocalJump&) {
  }
  return false;
}

// This tells whether `operation` on the value is the built-in one that a symbolic loop can add up.
bool is_summable(Machine& machine, const Value& value, std::string_view operation) {
  const bool is_addition = operation == "+" && (value.is<Array>() || value.is<String>());
  const bool is_arithmetic = (operation == "+" || operation == "-") && value.is<Integer>();

  return (is_addition || is_arithmetic) &&
         machine.find_method(value, operation).value_or(Method()).builtin != nullptr;
}

}  // namespace

SymbolicLoop::SymbolicLoop(Machine& machine, const ItemRange& items)
    : machine_(machine),
      items_(items),
      unknown_(machine.make<Comprehension>()),
      pending_(machine.make<Pending>()),
      floor_(machine.next_serial()) {}

bool SymbolicLoop::run(const std::function<void()>& body, bool may_get_stuck) {
  if (!can_run_at_once(machine_)) {
    return false;
  }
  may_get_stuck_ = may_get_stuck;

  Result result = Result::Cut;
  for (int cuts = 0; result == Result::Cut && cuts <= most_cuts; ++cuts) {
    result = attempt(body, std::nullopt);

    if (result == Result::LooksAtItems && longest_length(machine_, items_) > longest_unsplit_span) {
      if (const std::optional<ir::Bounds> bounds = item_bounds(machine_, items_)) {
        result = attempt(body, bounds);
      }
    }
  }

  restore();
  return result == Result::Done && end_before_stuck_items();
}

// With `split`, which bounds the items, the body may look at them.
SymbolicLoop::Result SymbolicLoop::attempt(const std::function<void()>& body,
                                           std::optional<ir::Bounds> split) {
  try {
    // The body may have read something before it was seen to change it.
    for (std::size_t known = SIZE_MAX; known != hidden_.size() + variables_.size();) {
      known = hidden_.size() + variables_.size();
      cases_.clear();
      split ? run_cases(body, *split) : run_case(body, loose_bounds(machine_, items_), nullptr);
    }
    return Result::Done;
  } catch (const NeedsCut& cut) {
    items_.last = machine_.algebra().subtract(cut.item, items_.step > 0 ? 1 : 0);
    return Result::Cut;
  } catch (const NeedsCases&) {
    return Result::LooksAtItems;
  } catch (const SpanEscape&) {
    return Result::Failed;
  } catch (const Fatal&) {
    return Result::Failed;
  }
}

void SymbolicLoop::run_cases(const std::function<void()>& body, ir::Bounds items) {
  Tabulator& tabulator = machine_.witness().tabulator().over_items(items);

  for (time::DaySet left(tabulator.dates()); !left.empty(); left -= cases_.back().items) {
    if (cases_.size() == most_cases) {
      throw SpanEscape{};
    }
    machine_.spend(std::ssize(left.words()) / 4);

    Witness witness(tabulator, left, machine_.place, machine_.state.items);
    run_case(body, items, &witness);
    cases_.back().items = witness.live();
  }
}

void SymbolicLoop::run_case(const std::function<void()>& body, ir::Bounds items, Witness* witness) {
  const auto [low, high] =
      items_.step > 0 ? std::pair(items_.first, items_.last) : std::pair(items_.last, items_.first);
  ItemWitness guards(machine_.witness(), items, ItemWitness::Ends{low, high}, witness);
  const Scope scope(machine_, floor_, &guards, this);

  cases_.emplace_back();
  for (const Variable& variable : variables_) {
    *variable.slot = pending_;
  }

  cases_.back().is_stuck = !runs_to_end(body);
  if (cases_.back().is_stuck && !may_get_stuck_) {
    throw SpanEscape{};
  }

  for (const Variable& variable : variables_) {
    cases_.back().assigned.push_back(*variable.slot);
  }
}

// The result is false if no items are left.
bool SymbolicLoop::end_before_stuck_items() {
  if (std::ranges::all_of(cases_, &Case::is_stuck)) {
    return false;
  }

  time::DaySet stuck;
  for (const Case& one : cases_) {
    if (one.is_stuck) {
      stuck |= one.items;
    }
  }

  if (const std::optional<ir::Number> item = first_among(machine_, items_, stuck)) {
    items_.last = machine_.algebra().subtract(*item, items_.step > 0 ? 1 : -1);
  }
  return !is_empty(machine_, items_);
}

void SymbolicLoop::restore() {
  for (HiddenArray& hidden : std::exchange(hidden_, {})) {
    Comprehension::parts_of(*hidden.array) = std::move(hidden.parts);
  }
  for (const Variable& variable : variables_) {
    *variable.slot = variable.before;
  }
}

// Holding changes back.

std::size_t SymbolicLoop::list_at(const List& list) {
  const auto is_it = [&](const List& other) {
    return other.owner == list.owner && other.site == list.site;
  };

  const std::size_t index = std::ranges::find_if(lists_, is_it) - lists_.begin();
  if (index == lists_.size()) {
    lists_.push_back(list);
  }
  return index;
}

void SymbolicLoop::add_to(std::size_t list, const Value& element) {
  std::vector<std::vector<Value>>& added = cases_.back().added;

  added.resize(lists_.size());
  machine_.reserve_elements(added[list].size() + 1, 1);
  added[list].push_back(element);
}

void SymbolicLoop::add(const void* owner, std::size_t site, const Value& element,
                       const Adder& adder) {
  add_to(list_at({owner, site, adder}), element);
}

void SymbolicLoop::push(Array& array, const Value& element) {
  // A total starts as a copy of its array, which would have only some of the elements.
  const auto starts_from_it = [&](const Variable& variable) {
    return variable.is_total && variable.before.is_same_object(array);
  };
  if (array.is_frozen || array.is_stand_in || std::ranges::any_of(variables_, starts_from_it)) {
    throw SpanEscape{};
  }

  if (std::ranges::find(hidden_, &array, &HiddenArray::array) == hidden_.end()) {
    const ArrayParts unknown{{Value(unknown_)}, true};
    hidden_.push_back({&array, std::exchange(Comprehension::parts_of(array), unknown)});
  }
  add(&array, 0, element, [&](const Value& part) { spans::push(machine_, array, part); });
}

SymbolicLoop::Variable& SymbolicLoop::variable_at(LazyValue& slot) {
  const auto known = std::ranges::find(variables_, &slot, &Variable::slot);
  return known != variables_.end() ? *known : variables_.emplace_back(Variable{&slot, slot});
}

void SymbolicLoop::assign(LazyValue& slot, const LazyValue& value) {
  if (variable_at(slot).is_total) {
    throw SpanEscape{};
  }
  slot = value;
}

std::optional<LazyValue> SymbolicLoop::accumulate(LazyValue& slot, std::string_view operation,
                                                  const std::function<Value()>& more) {
  const auto known = std::ranges::find(variables_, &slot, &Variable::slot);
  if (known != variables_.end() && !known->is_total) {
    return std::nullopt;
  }

  // A Pending that an earlier loop has left stands for the start of the total.
  const Value before = machine_.known_value(known != variables_.end() ? known->before : slot);
  if (!is_summable(machine_, before, operation)) {
    return std::nullopt;
  }
  if (known == variables_.end()) {
    variables_.push_back({&slot, before, true});
  }
  slot = pending_;

  // Ruby has read the total by now, and would lose what the operand adds to it.
  const std::int64_t count = ++accumulations_;
  const Value operand = more();
  if (accumulations_ != count) {
    throw SpanEscape{};
  }

  add_to_total(slot, operation, operand);
  return LazyValue(pending_);
}

void SymbolicLoop::add_to_total(LazyValue& slot, std::string_view operation, const Value& more) {
  const Value before = machine_.known_value(variable_at(slot).before);

  if (before.is<Integer>() && more.is<Integer>()) {
    const Value term = operation == "+" ? more : machine_.send(more, "-@");
    add_to(list_at({.owner = &slot, .total = &slot}), term);
    return;
  }

  if (before.is<String>() && more.is<String>()) {
    const auto append = [this, &slot](const Value& part) {
      Array& texts = machine_.array();
      spans::push(machine_, texts, part);
      slot = machine_.string(machine_.known_value(slot).as<String>()->text +
                             spans::join(machine_, texts, ""));
    };
    add(&slot, 0, machine_.string(more.as<String>()->text), append);
    return;
  }

  // Adding nothing would still give the variable an array of its own.
  if (!before.is<Array>() || !more.is<Array>() || more.as<Array>()->items(machine_).empty()) {
    throw SpanEscape{};
  }

  const auto add_to_copy = [this, &slot](const Value& part) {
    Array& copy = machine_.array();
    spans::append(machine_, copy, *machine_.known_value(slot).as<Array>());
    spans::push(machine_, copy, part);
    slot = copy;
  };
  for (const Value& element : more.as<Array>()->items(machine_)) {
    add(&slot, 0, element, add_to_copy);
  }
}

// Making them.

bool SymbolicLoop::commit(const Selection& selection) {
  std::vector<std::vector<Value>> parts;
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    std::optional<std::vector<Value>> own = parts_for(list, selection);
    if (!own) {
      return false;
    }
    parts.push_back(std::move(*own));
  }

  for (std::size_t list = 0; list < lists_.size(); ++list) {
    if (LazyValue* total = lists_[list].total) {
      *total = parts[list].front();
    } else {
      std::ranges::for_each(parts[list], lists_[list].adder);
    }
  }
  for (std::size_t index = 0; index < variables_.size(); ++index) {
    if (!variables_[index].is_total) {
      *variables_[index].slot = final_value(index, selection);
    }
  }
  return true;
}

// Cases whose groups are alike make one portion. The result is empty if a group cannot be copied.
std::optional<std::vector<Portion>> SymbolicLoop::portions_of(const GroupOf& group_of) const {
  const auto alike = [&](const Value& a, const Value& b) { return are_alike(a, b, floor_); };
  const auto can_copy = [&](const Value& value) { return is_copyable(machine_, value, floor_); };

  // The items of a stuck case are not among those taken, so any group will do for them.
  const auto stands_in = std::ranges::find(cases_, false, &Case::is_stuck);
  std::vector<Portion> portions;

  for (const Case& one : cases_) {
    const std::vector<Value> group = group_of(one.is_stuck ? *stands_in : one);
    if (!std::ranges::all_of(group, can_copy)) {
      return std::nullopt;
    }

    const auto same = std::ranges::find_if(portions, [&](const Portion& portion) {
      return std::ranges::equal(portion.group, group, alike);
    });
    if (same != portions.end()) {
      same->items |= one.items;
    } else {
      portions.push_back({one.items, group});
    }
  }
  return portions;
}

// For an Integer, the one part is its new value.
std::optional<std::vector<Value>> SymbolicLoop::parts_for(std::size_t list,
                                                          const Selection& selection) {
  const std::optional<std::vector<Portion>> portions = portions_of([&](const Case& one) {
    return list < one.added.size() ? one.added[list] : std::vector<Value>();
  });
  if (!portions) {
    return std::nullopt;
  }

  const LazyValue* total = lists_[list].total;
  if (total == nullptr) {
    return comprehensions_of(machine_, selection, *portions, floor_);
  }

  const auto sum =
      sum_of(machine_, selection, *portions, *machine_.known_value(*total).as<Integer>());
  return sum ? std::optional(std::vector<Value>{*sum}) : std::nullopt;
}

// The final value is what the last item that sets the variable leaves in it.
LazyValue SymbolicLoop::final_value(std::size_t variable, const Selection& selection) {
  const LazyValue before = variables_[variable].before;
  std::optional<std::vector<Portion>> portions = portions_of([&](const Case& one) {
    const LazyValue& value = one.assigned[variable];
    if (value.pending() == &pending_) {
      return std::vector<Value>();
    }

    // A Pending of an earlier loop is older than the floor, and so comes back as it is.
    return std::vector{value.pending() != nullptr ? Value(*value.pending()) : *value.plain()};
  });

  if (portions && portions->size() == 1) {
    const std::vector<Value>& group = portions->front().group;
    return group.empty() ? before
                         : stand_in(machine_, group[0], last_item(machine_, selection), floor_);
  }

  // This takes tables and guards, and few variables are read again.
  auto& later = machine_.make<Pending>();
  later.work_out = [&machine = machine_, floor = floor_, portions = std::move(portions), selection,
                    before] {
    if (!portions) {
      throw SpansRefused{};
    }

    Array& values = machine.array();
    for (const Value& part : comprehensions_of(machine, selection, *portions, floor)) {
      spans::push(machine, values, part);
    }
    return values.is_empty() ? machine.known_value(before) : spans::last(machine, values);
  };
  return later;
}

SymbolicLoop* loop_holding(const Machine& machine, std::uint32_t serial) {
  SymbolicLoop* loop = running_loop(machine);

  // Within the body, an Enumerator that is run again may change nothing at all.
  const bool is_in_charge = loop != nullptr && loop->is_outside(*machine.state.floor - 1);
  return is_in_charge && loop->is_outside(serial) ? loop : nullptr;
}

}  // namespace pwc::frontend::pbc::spans
