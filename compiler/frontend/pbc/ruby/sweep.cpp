#include "compiler/frontend/pbc/ruby/sweep.h"

#include <algorithm>
#include <utility>

#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/procs.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::size_t most_cases = 500;

// A span that is never longer is unrolled instead, which gives a plainer plan than tables do.
constexpr std::int64_t longest_unsplit_span = 7;

// Whether one of two values that the body made could stand for the other.
bool are_alike(const Value& one, const Value& other, std::uint32_t floor) {
  const Object* left = one.as<Object>();
  const Object* right = other.as<Object>();

  if (left == nullptr || right == nullptr) {
    const std::optional<ir::Number> number = spans::ordinal(one);
    if (number) {
      return one.is<Date>() == other.is<Date>() && number == spans::ordinal(other);
    }
    return one.is_nil()
               ? other.is_nil()
               : one.is<bool>() && other.is<bool>() && one.is_truthy() == other.is_truthy();
  }
  if (left == right || left->serial < floor || right->serial < floor) {
    return left == right;
  }

  if (one.is<Array>() && other.is<Array>()) {
    const auto alike = [&](const Value& a, const Value& b) { return are_alike(a, b, floor); };
    return std::ranges::equal(one.as<Array>()->parts, other.as<Array>()->parts, alike);
  }
  return one.is<String>() && other.is<String>() && left->is_frozen == right->is_frozen &&
         one.as<String>()->text == other.as<String>()->text;
}

}  // namespace

// While it lives, `Item` has a meaning and nothing older than the sweep may change.
class Sweep::Scope {
 public:
  Scope(Sweep& sweep, ir::Bounds items)
      : machine_(sweep.machine_), frame_(machine_.frame), last_match_(machine_.last_match()) {
    machine_.sweep = &sweep;
    machine_.span_floor = sweep.floor_;
    machine_.witness().set_item_bounds(items);
  }

  ~Scope() {
    machine_.sweep = nullptr;
    machine_.span_floor.reset();
    machine_.witness().set_item_bounds(std::nullopt);
    machine_.witness().set_item_witness(nullptr);
    machine_.frame = frame_;
    machine_.set_last_match(last_match_);
  }

  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  Machine& machine_;
  Frame* frame_;
  Value last_match_;
};

Sweep::Sweep(Machine& machine, const ItemRange& items)
    : machine_(machine),
      items_(items),
      unknown_(machine.make<Spread>()),
      floor_(machine.next_serial()) {}

bool Sweep::run(const std::function<void()>& body) {
  if (machine_.span_floor || machine_.unrolls_spans) {
    return false;
  }

  Result result = attempt(body, std::nullopt);
  if (result == Result::LooksAtItems && longest_length(machine_, items_) > longest_unsplit_span) {
    if (const std::optional<ir::Bounds> reach = reach_of(machine_, items_)) {
      result = attempt(body, reach);
    }
  }

  restore();
  return result == Result::Done;
}

// With `split`, which bounds the items, the body may look at them.
Sweep::Result Sweep::attempt(const std::function<void()>& body, std::optional<ir::Bounds> split) {
  const ir::Bounds first = machine_.witness().bounds(items_.first);
  const ir::Bounds last = machine_.witness().bounds(items_.last);
  const Scope scope(*this, split.value_or(items_.step > 0 ? ir::Bounds{first.low, last.high}
                                                          : ir::Bounds{last.low, first.high}));

  try {
    // The body may have read something before it was seen to change it.
    for (std::size_t known = SIZE_MAX; known != hidden_.size() + variables_.size();) {
      known = hidden_.size() + variables_.size();
      cases_.clear();
      split ? run_cases(body, *split) : run_case(body);
    }
    return Result::Done;
  } catch (const SpanEscape& escape) {
    return escape.is_for_guard ? Result::LooksAtItems : Result::Failed;
  } catch (const RubyError&) {
    return Result::Failed;
  } catch (const Fatal&) {
    return Result::Failed;
  } catch (const NonLocalJump&) {
    return Result::Failed;
  }
}

void Sweep::run_cases(const std::function<void()>& body, ir::Bounds items) {
  Tabulator& tabulator = machine_.witness().tabulator().over_items(items);

  for (plan::DaySet left(tabulator.dates()); !left.empty(); left -= cases_.back().items) {
    if (cases_.size() == most_cases) {
      throw SpanEscape{};
    }
    machine_.spend(std::ssize(left.words()) / 4);

    Witness witness(tabulator, left, machine_.place);
    machine_.witness().set_item_witness(&witness);
    run_case(body);
    cases_.back().items = witness.live();
  }
}

void Sweep::run_case(const std::function<void()>& body) {
  cases_.emplace_back();
  for (const Variable& variable : variables_) {
    *variable.slot = unknown_;
  }

  body();

  for (const Variable& variable : variables_) {
    cases_.back().assigned.push_back(*variable.slot);
  }
}

void Sweep::restore() {
  for (HiddenArray& hidden : std::exchange(hidden_, {})) {
    hidden.array->parts = std::move(hidden.parts);
    hidden.array->may_have_spans = hidden.may_have_spans;
  }
  for (const Variable& variable : variables_) {
    *variable.slot = variable.before;
  }
}

// Holding changes back.

void Sweep::add(const void* owner, std::size_t site, const Value& element, const Adder& adder) {
  const auto is_it = [&](const List& list) { return list.owner == owner && list.site == site; };
  const std::size_t list = std::ranges::find_if(lists_, is_it) - lists_.begin();
  if (list == lists_.size()) {
    lists_.push_back({owner, site, adder});
  }

  std::vector<std::vector<Value>>& added = cases_.back().added;
  added.resize(lists_.size());
  machine_.reserve_elements(added[list].size() + 1, 1);
  added[list].push_back(element);
}

void Sweep::push(Array& array, const Value& element) {
  if (array.is_frozen || array.is_stand_in) {
    throw SpanEscape{};
  }

  if (std::ranges::find(hidden_, &array, &HiddenArray::array) == hidden_.end()) {
    hidden_.push_back({&array, std::exchange(array.parts, {Value(unknown_)}),
                       std::exchange(array.may_have_spans, true)});
  }
  add(&array, 0, element, [&](const Value& part) { spans::push(machine_, array, part); });
}

Sweep::Variable& Sweep::variable_at(Value& slot) {
  const auto known = std::ranges::find(variables_, &slot, &Variable::slot);
  return known != variables_.end() ? *known : variables_.emplace_back(Variable{&slot, slot});
}

void Sweep::assign(Value& slot, const Value& value) {
  if (variable_at(slot).is_extended) {
    throw SpanEscape{};
  }
  slot = value;
}

std::optional<Value> Sweep::extend(Value& slot, const std::function<Value()>& more) {
  const auto known = std::ranges::find(variables_, &slot, &Variable::slot);
  if (known != variables_.end() ? !known->is_extended : !slot.is<Array>()) {
    return std::nullopt;
  }
  variable_at(slot).is_extended = true;
  slot = unknown_;

  // Adding nothing would still give the variable an array of its own.
  auto* elements = more().as<Array>();
  if (elements == nullptr || elements->items(machine_).empty()) {
    throw SpanEscape{};
  }

  const auto add_to_copy = [this, &slot](const Value& part) {
    Array& copy = machine_.array();
    spans::append(machine_, copy, *slot.as<Array>());
    spans::push(machine_, copy, part);
    slot = copy;
  };
  for (const Value& element : elements->parts) {
    add(&slot, 0, element, add_to_copy);
  }

  Array& result = machine_.array({Value(unknown_)});
  result.may_have_spans = true;
  return result;
}

// Making them.

bool Sweep::commit(const Selection& selection) {
  std::vector<std::vector<Value>> parts;
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    std::optional<std::vector<Value>> own = parts_for(list, selection);
    if (!own) {
      return false;
    }
    parts.push_back(std::move(*own));
  }

  for (std::size_t list = 0; list < lists_.size(); ++list) {
    std::ranges::for_each(parts[list], lists_[list].adder);
  }
  for (std::size_t index = 0; index < variables_.size(); ++index) {
    if (!variables_[index].is_extended) {
      *variables_[index].slot = final_value(index, selection);
    }
  }
  return true;
}

std::optional<std::vector<Value>> Sweep::parts_for(std::size_t list, const Selection& selection) {
  const auto alike = [&](const Value& a, const Value& b) { return are_alike(a, b, floor_); };
  const auto can_copy = [&](const Value& value) { return is_copyable(machine_, value, floor_); };
  std::vector<Portion> portions;

  for (Case& one : cases_) {
    one.added.resize(lists_.size());
    const std::vector<Value>& group = one.added[list];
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
  return spreads_of(machine_, selection, portions, floor_);
}

// What the last item leaves in it, or else an unknown. Few are read again.
Value Sweep::final_value(std::size_t variable, const Selection& selection) {
  const Value value = cases_.front().assigned[variable];
  const auto leaves_that = [&](const Case& one) {
    return is_copyable(machine_, one.assigned[variable], floor_) &&
           are_alike(one.assigned[variable], value, floor_);
  };

  if (value.is<Spread>() || !std::ranges::all_of(cases_, leaves_that)) {
    return unknown_;
  }
  return stand_in(machine_, value, last_item(machine_, selection), floor_);
}

Sweep* sweep_over(const Machine& machine, std::uint32_t serial) {
  Sweep* sweep = machine.sweep;

  // Within the body, an Enumerator that is run again may change nothing at all.
  const bool is_in_charge = sweep != nullptr && sweep->is_outside(*machine.span_floor - 1);
  return is_in_charge && sweep->is_outside(serial) ? sweep : nullptr;
}

const Value& read_variable(const Machine& machine, const Value& slot) {
  if (!slot.is<Spread>()) {
    return slot;
  }
  if (machine.sweep != nullptr) {
    throw SpanEscape{};
  }
  throw SpansRefused{};
}

}  // namespace pwc::frontend::pbc
