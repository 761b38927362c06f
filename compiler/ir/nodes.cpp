#include "compiler/ir/nodes.h"

#include <algorithm>

#include <absl/hash/hash.h>

#include "runtime/plan/bounds.h"

namespace pwc::ir {
namespace {

using plan::Op;

// Coordinators run between the years 1000 and 9999.
constexpr Bounds run_time_bounds{-30'610'224'000, 253'402'300'799};

// The bounds cover at least 2000 to 2099. Within narrower ones a date's year would fold to a
// constant, and the names of jobs would change with the project's range.
constexpr Bounds least_day_bounds{10'957, 47'481};

constexpr std::int64_t max_cost = std::int64_t{1} << 40;

}  // namespace

plan::NumberId Nodes::add(const plan::Node& node) {
  const auto [entry, is_new] = numbers_.try_emplace({node.op, node.left, node.right, node.value});
  if (is_new) {
    facts_.add(derive_facts(node));
    entry->second = expressions_.numbers.add(node);
  }
  return entry->second;
}

std::int64_t Nodes::add(plan::Table table) {
  std::vector<plan::TableId>& alike = tables_by_hash_[absl::HashOf(table.first, table.values)];
  for (const plan::TableId id : alike) {
    if (expressions_.tables[id] == table) {
      return static_cast<std::int64_t>(id);
    }
  }

  alike.push_back(expressions_.tables.add(std::move(table)));
  return static_cast<std::int64_t>(alike.back());
}

std::int64_t Nodes::add(const time::Zone& zone) {
  const auto known = std::ranges::find(expressions_.zones, zone);
  if (known != expressions_.zones.end()) {
    return known - expressions_.zones.begin();
  }
  return static_cast<std::int64_t>(expressions_.zones.add(zone));
}

std::int64_t Nodes::add(const time::Recurrence& recurrence) {
  const auto [entry, is_new] = recurrences_.try_emplace(
      {recurrence.origin, recurrence.count, recurrence.unit, recurrence.zone.name()});
  if (is_new) {
    entry->second = expressions_.recurrences.add(recurrence);
  }
  return static_cast<std::int64_t>(entry->second);
}

Nodes::Facts Nodes::derive_facts(const plan::Node& node) const {
  switch (node.op) {
    case Op::Constant:
      return {{node.value, node.value}};
    case Op::RunDay:
      return {{std::min(dates_.first, least_day_bounds.low),
               std::max(dates_.last, least_day_bounds.high)},
              {.run = true}};
    case Op::RunTime:
    case Op::ActualTime:
      return {run_time_bounds, {.run = true}};
    case Op::RunNumber:
      return {{1, std::int64_t{1} << 40}, {.run = true}};
    case Op::Item:
      return {{}, {.item = true}};
    default:
      break;
  }

  const Facts left = facts_[node.left];
  const Facts right = plan::operand_count(node.op) == 2 ? facts_[node.right] : Facts{.cost = 0};

  return {bounds_of(expressions_, node, left.bounds, right.bounds),
          left.variables | right.variables, std::min(max_cost, 1 + left.cost + right.cost)};
}

}  // namespace pwc::ir
