#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/partial/budget.h"
#include "compiler/frontend/pbc/partial/shared_tables.h"
#include "compiler/ir/algebra.h"
#include "compiler/ir/texts.h"
#include "runtime/time/day_set.h"

namespace pwc::frontend::pbc {

// A tabulator turns expressions into their values on every day, and such values back into
// expressions. Nothing given to it may read `Item`, unless it is one that `over_items` gave.
class Tabulator {
 public:
  Tabulator(ir::Algebra& algebra, ir::Texts& texts, time::DateRange dates);
  Tabulator(ir::Algebra& algebra, ir::Texts& texts, time::DateRange dates,
            std::shared_ptr<SharedTables> shared);
  ~Tabulator();

  ir::Algebra& algebra() { return algebra_; }

  ir::Texts& texts() { return texts_; }

  time::DateRange dates() const { return dates_; }

  Budget& budget() { return *budget_; }

  // The "days" of the result are these values of `Item`. The reference lasts until the next call.
  Tabulator& over_items(ir::Bounds items);

  // This gives one for the same days and budget, which makes its expressions in another program.
  std::unique_ptr<Tabulator> for_program(ir::Program& program) const;

  // These give an id that is the same for equal expressions of all the project's units.
  plan::NumberId key_of(plan::NumberId id);
  plan::TextId key_of(plan::TextId id);

  bool is_over_items() const { return variable_ == plan::Op::Item; }

  plan::Moment moment(time::Day day) const {
    return is_over_items() ? plan::Moment{.item = day} : plan::Moment{.day = day};
  }

  Column column(ir::Number number);

  // The bounds are the number's least and greatest values.
  ir::Bounds bounds(ir::Number number);

  // The reference lasts until the next call.
  const time::DaySet& days_where(ir::Number number, std::int64_t value);

  // The result is the sign of `left <=> right`.
  ir::Number order(const ir::Text& left, const ir::Text& right);

  ir::Number number(Column values);
  ir::Text text(const std::vector<std::string>& values);

 private:
  struct Cache;

  SharedTables::Domain domain() const { return {variable_, dates_.first, dates_.last}; }

  std::shared_ptr<const Column> base_column(plan::NumberId id);
  std::optional<time::DaySet> solve(plan::NumberId id, std::int64_t value) const;
  ir::Text varying_text(const std::vector<std::string_view>& values);

  ir::Algebra& algebra_;
  ir::Texts& texts_;
  time::DateRange dates_;
  plan::Op variable_ = plan::Op::RunDay;
  Budget own_budget_;
  Budget* budget_ = &own_budget_;
  std::shared_ptr<SharedTables> shared_;
  std::unique_ptr<Cache> cache_;
};

}  // namespace pwc::frontend::pbc
