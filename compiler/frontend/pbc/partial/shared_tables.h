// Files tend to ask the same things of the calendar, and each answer takes a pass over all the
// days. So the units of a project share the answers. Each unit pays for one as if it had worked it
// out, so that no budget depends on which unit came first.

#pragma once

#include <compare>
#include <cstdint>
#include <mutex>
#include <tuple>
#include <vector>

#include "compiler/ir/program.h"
#include "runtime/support/memo.h"
#include "runtime/time/day_set.h"

namespace pwc::frontend::pbc {

// A column has a value for each day of the project's range.
using Column = std::vector<std::int64_t>;

// Each cache is emptied when it passes about this size.
constexpr std::int64_t cache_bytes = std::int64_t{32} << 20;

struct SharedTables {
  // This is the variable that a table goes through, with its first and last value.
  using Domain = std::tuple<plan::Op, std::int64_t, std::int64_t>;

  struct Signs {
    Column values;
    std::int64_t steps = 0;
  };

  explicit SharedTables(time::DateRange dates)
      : keys({.dates = dates}),
        columns(cache_bytes / (dates.size() * 8)),
        days(cache_bytes / (dates.size() / 8 + 1)),
        orders(cache_bytes / (dates.size() * 8)) {}

  // The ids of a unit mean nothing to another, so the keys below have ids of this program. Those
  // depend on the order of asking, and never get into a unit.
  std::mutex keys_mutex;
  ir::Program keys;

  support::Memo<std::tuple<Domain, plan::NumberId>, Column> columns;
  support::Memo<std::tuple<Domain, plan::NumberId>, ir::Bounds> bounds;
  support::Memo<std::tuple<Domain, plan::NumberId, std::int64_t>, time::DaySet> days;
  support::Memo<std::tuple<Domain, plan::TextId, plan::TextId>, Signs> orders;
};

}  // namespace pwc::frontend::pbc
