// The body of a loop is run for all the items of a span at once, as a file is run for all dates.
//
// The body gets `Item`. Where it looks at that, the items fall into cases, and it is run once for
// each case. It may change nothing that existed before, except by adding to a list or a total, or
// by setting a variable or `$~`. Those changes are held back, and are then made for the whole span.
//
// Where the body cannot be run so for all the items, a symbolic loop takes those at the start for
// which it can: up to the run's date, if the body compares the item with that, or up to a `break`.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/spans/item_ranges.h"
#include "compiler/frontend/pbc/spans/item_witness.h"

namespace pwc::frontend::pbc::spans {

class SymbolicLoop final : public WriteBuffer {
 public:
  // An adder takes an element or a comprehension.
  using Adder = std::function<void(const Value& part)>;

  // A case has the items that take one way through the body, and what the body does for them.
  struct Case {
    // The set is empty when this is the only case.
    time::DaySet items;

    // `added` is indexed by list, and `assigned` by variable.
    std::vector<std::vector<Value>> added;
    std::vector<LazyValue> assigned;

    // The body did something that cannot be held back, so the symbolic loop ends before these
    // items.
    bool is_stuck = false;
  };

  // `items` has at least one on every live day.
  SymbolicLoop(Machine& machine, const ItemRange& items);

  // The result is false if the body cannot be run for many items at once, or if a case is stuck and
  // `may_get_stuck` is not set. Either way, the body has had no effect.
  bool run(const std::function<void()>& body, bool may_get_stuck);

  // These are the items that `run` has taken.
  const ItemRange& items() const { return items_; }

  // This makes the changes of the body for `selection`, which has some or all of the items. It is
  // false, with nothing changed, if they do not fit into comprehensions.
  bool commit(const Selection& selection);

  const std::vector<Case>& cases() const { return cases_; }

  // The rest are called while the body runs.

  bool is_outside(std::uint32_t serial) const override { return serial < floor_; }

  // The element is for a list that the body has no way to read. `owner` and `site` name the list.
  void add(const void* owner, std::size_t site, const Value& element, const Adder& adder);

  // This holds back `array << element`.
  void push(Array& array, const Value& element);

  // This holds back `slot = value`.
  void assign(LazyValue& slot, const LazyValue& value) override;

  // This holds back `slot += more` for an Integer, a String or an Array, and `slot -= more` for an
  // Integer. It gives a Pending for the result, or nothing in any other case.
  std::optional<LazyValue> accumulate(LazyValue& slot, std::string_view operation,
                                      const std::function<Value()>& more);

 private:
  enum class Result : std::uint8_t { Done, LooksAtItems, Cut, Failed };

  struct List {
    const void* owner;
    std::size_t site;
    Adder adder;

    // An Integer total gets the sum of the list, and needs no adder.
    LazyValue* total = nullptr;
  };

  // While the body runs, these hold an unknown or a Pending, so that reading them ends the case.
  struct HiddenArray {
    Array* array;
    ArrayParts parts;
  };

  struct Variable {
    LazyValue* slot;
    LazyValue before;
    bool is_total = false;
  };

  Result attempt(const std::function<void()>& body, std::optional<ir::Bounds> split);
  void run_cases(const std::function<void()>& body, ir::Bounds items);
  void run_case(const std::function<void()>& body, ir::Bounds items, Witness* witness);
  bool end_before_stuck_items();
  std::size_t list_at(const List& list);
  void add_to(std::size_t list, const Value& element);
  void add_to_total(LazyValue& slot, std::string_view operation, const Value& more);
  Variable& variable_at(LazyValue& slot);
  void restore();

  using GroupOf = std::function<std::vector<Value>(const Case&)>;

  std::optional<std::vector<Portion>> portions_of(const GroupOf& group_of) const;
  std::optional<std::vector<Value>> parts_for(std::size_t list, const Selection& selection);
  LazyValue final_value(std::size_t variable, const Selection& selection);

  Machine& machine_;
  ItemRange items_;
  Comprehension& unknown_;
  Pending& pending_;
  std::uint32_t floor_;
  bool may_get_stuck_ = false;
  std::int64_t accumulations_ = 0;

  std::vector<List> lists_;
  std::vector<HiddenArray> hidden_;
  std::vector<Variable> variables_;
  std::vector<Case> cases_;
};

// The result is null outside a loop. No other class holds writes back.
inline SymbolicLoop* running_loop(const Machine& machine) {
  return static_cast<SymbolicLoop*>(machine.state.writes);
}

// This gives the loop that has to hold back a change to something with the serial, if one has to.
SymbolicLoop* loop_holding(const Machine& machine, std::uint32_t serial);

}  // namespace pwc::frontend::pbc::spans
