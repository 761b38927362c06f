#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/partial/budget.h"
#include "compiler/ir/algebra.h"
#include "compiler/ir/texts.h"
#include "runtime/plan/day_set.h"

namespace pwc::frontend::pbc {

// A value for each day of the project's range.
using Column = std::vector<std::int64_t>;

// Turns expressions into their values on every day, and such values back into expressions. What it
// works out is kept for the whole project, since files tend to ask the same things.
// Nothing given to it may read `Item`.
class Tabulator {
 public:
  Tabulator(ir::Algebra& algebra, ir::Texts& texts, plan::DateRange dates);
  ~Tabulator();

  ir::Algebra& algebra() { return algebra_; }

  ir::Texts& texts() { return texts_; }

  plan::DateRange dates() const { return dates_; }

  Budget& budget() { return budget_; }

  Column column(ir::Number number);

  // The reference lasts until the next call.
  const plan::DaySet& days_where(ir::Number number, std::int64_t value);

  // The sign of `left <=> right`.
  ir::Number order(const ir::Text& left, const ir::Text& right);

  ir::Number number(Column values);
  ir::Text text(const std::vector<std::string>& values);

 private:
  struct Cache;

  std::shared_ptr<const Column> base_column(plan::NumberId id);
  std::optional<plan::DaySet> solve(plan::NumberId id, std::int64_t value) const;
  ir::Text varying_text(const std::vector<std::string_view>& values);

  ir::Algebra& algebra_;
  ir::Texts& texts_;
  plan::DateRange dates_;
  Budget budget_;
  std::unique_ptr<Cache> cache_;
};

}  // namespace pwc::frontend::pbc
