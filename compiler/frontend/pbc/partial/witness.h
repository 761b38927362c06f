// A file is evaluated for one day, the witness, on values that also carry their expression for
// every other day. Whenever the evaluation looks at such a value, it records a guard. The days that
// pass every guard would have taken the same path, so the result holds for all of them.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "compiler/frontend/pbc/partial/item_terms.h"
#include "compiler/frontend/pbc/partial/tabulator.h"
#include "compiler/source/span.h"

namespace pwc::frontend::pbc {

// A block that is being evaluated once for all the items of a span did something that could differ
// between them. It has had no effect yet, and is run for each item instead.
struct SpanEscape {
  // It only looked at the item, which it may do if there is a witness among the items.
  bool is_for_guard = false;

  // It compared the item with something of the run's. The items below this one all give one answer,
  // so the span can be cut there.
  std::optional<ir::Number> cut;
};

class Witness {
 public:
  // The witness is the first of `candidates`. `place` follows the code that is being evaluated.
  Witness(Tabulator& tabulator, time::DaySet candidates, const source::Span& place);

  time::Day day() const { return day_; }

  // The days that have passed every guard.
  const time::DaySet& live() const { return live_; }

  // Whether so few are left that pinning is cheaper than working something out for every day.
  bool is_narrow() const;

  // The value on the witness day, guarded: live days all have it. Pin only what the result really
  // turns on, as the file is evaluated once more for each other value. Throws SpanEscape.
  std::int64_t pin(ir::Number number);
  std::string pin(const ir::Text& text);

  // Pins a comparison, which is 1 or 0.
  bool holds(ir::Number condition) { return pin(condition) != 0; }

  bool less(ir::Number left, ir::Number right);
  bool equal(ir::Number left, ir::Number right);

  // The value on the witness day, with no guard. Only for messages.
  std::int64_t peek(ir::Number number) const;
  std::string peek(const ir::Text& text) const;

  // Like `Algebra::bounds`, but knows how far the present span's `Item` goes.
  ir::Bounds bounds(ir::Number number) const;

  // While a block is evaluated for a whole span.
  void set_item_bounds(std::optional<ir::Bounds> bounds) { item_bounds_ = bounds; }

  // No item of the span lies outside these, which may depend on the date.
  struct ItemEnds {
    ir::Number low;
    ir::Number high;
  };

  void set_item_ends(std::optional<ItemEnds> ends) { item_ends_ = ends; }

  // Takes the guards on `Item`, and so narrows the items for which a block is being evaluated.
  Witness* item_witness() const { return item_witness_; }

  void set_item_witness(Witness* witness) { item_witness_ = witness; }

  // Where the guard that kept the smallest share of its days was recorded.
  source::Span narrowest_guard() const { return narrowest_guard_; }

  Tabulator& tabulator() const { return tabulator_; }

  ir::Algebra& algebra() const { return tabulator_.algebra(); }

  ir::Texts& texts() const { return tabulator_.texts(); }

 private:
  std::int64_t pin_item(ir::Number number);
  ir::Number with_run_pinned(ir::Number number);
  std::optional<ItemTerms> terms_between(ir::Number left, ir::Number right) const;
  ir::Number remainder_for_items(ir::Number dividend, ir::Number divisor);
  ir::Number comparison_for_items(plan::Op op, ir::Number left, ir::Number right);
  std::optional<int> direction_of(ir::Number of_item);
  ir::Number first_item_reaching(const ItemTerms& rising, std::int64_t level);
  void keep_days_where(ir::Number number, std::int64_t value);

  Tabulator& tabulator_;
  time::DaySet live_;
  std::int64_t live_count_;
  time::Day day_;

  // The live days, once they are few.
  std::vector<time::Day> few_;
  std::optional<ir::Bounds> item_bounds_;
  std::optional<ItemEnds> item_ends_;
  Witness* item_witness_ = nullptr;
  std::unordered_set<plan::NumberId> pinned_;

  const source::Span& place_;
  source::Span narrowest_guard_;
  double narrowest_share_ = 1;
};

}  // namespace pwc::frontend::pbc
