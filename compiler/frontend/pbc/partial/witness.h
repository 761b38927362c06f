// A file is evaluated for one day, the witness, on values that also carry their expression for
// every other day. Whenever the evaluation looks at such a value, it records a guard. The days that
// pass every guard would have taken the same path, so the result holds for all of them.

#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

#include "compiler/frontend/pbc/partial/tabulator.h"
#include "compiler/source/location.h"

namespace pwc::frontend::pbc {

// Code that is being run once for all the items of a span did something that could differ between
// them. It has had no effect yet, and is run for each item instead.
struct SpanEscape {};

// The file needs something that a span does not keep, such as a change to one of its elements. It
// is evaluated again, with every span unrolled.
struct SpansRefused {};

class Witness;

// `Item`, the variable of a span, has no value on the witness day. Whoever runs code for all the
// items at once answers for it.
class ItemGuards {
 public:
  virtual ~ItemGuards() = default;

  virtual ir::Bounds bounds() const = 0;

  // This pins a number that reads `Item`, or throws SpanEscape.
  virtual std::int64_t pin(ir::Number number) = 0;

  // The "days" of this witness are the items. It throws SpanEscape if there is none.
  virtual Witness& witness() = 0;
};

class Witness {
 public:
  // The witness is the first of `candidates`. `place` and `items` follow the code that is being
  // evaluated, and `items` is null outside a span.
  Witness(Tabulator& tabulator, time::DaySet candidates, const source::Location& place,
          ItemGuards* const& items);

  time::Day day() const { return day_; }

  // The live days are those that have passed every guard.
  const time::DaySet& live() const { return live_; }

  // A witness is narrow when so few days are left that pinning is cheaper than working something
  // out for every day.
  bool is_narrow() const;

  // Pinning gives the value on the witness day, and guards that all live days have it. Pin only
  // what the result really turns on, as the file is evaluated once more for each other value.
  // SpanEscape may be thrown.
  std::int64_t pin(ir::Number number);
  std::string pin(const ir::Text& text);

  // The condition is a comparison, which is 1 or 0, and it is pinned.
  bool holds(ir::Number condition) { return pin(condition) != 0; }

  bool less(ir::Number left, ir::Number right);
  bool equal(ir::Number left, ir::Number right);

  // Unlike `Algebra::bounds`, this knows how far the present span's `Item` goes.
  ir::Bounds bounds(ir::Number number) const;

  // Outside a span nothing can answer for `Item`, so this throws SpansRefused.
  ItemGuards& item_guards() const;

  // The guard that kept the smallest share of its days was recorded at this place.
  source::Location narrowest_guard() const { return narrowest_guard_; }

  Tabulator& tabulator() const { return tabulator_; }

  ir::Algebra& algebra() const { return tabulator_.algebra(); }

  ir::Texts& texts() const { return tabulator_.texts(); }

 private:
  std::int64_t value_on_day(ir::Number number) const;
  void keep_days_where(ir::Number number, std::int64_t value);

  Tabulator& tabulator_;
  time::DaySet live_;
  std::int64_t live_count_;
  time::Day day_;

  // The live days are listed here once they are few.
  std::vector<time::Day> few_;
  std::unordered_set<plan::NumberId> pinned_;

  const source::Location& place_;
  ItemGuards* const& items_;
  source::Location narrowest_guard_;
  double narrowest_share_ = 1;
};

}  // namespace pwc::frontend::pbc
