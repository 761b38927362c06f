#pragma once

#include <cstdint>
#include <tuple>

#include <absl/container/flat_hash_map.h>

#include "compiler/ir/number.h"
#include "runtime/plan/expression.h"

namespace pwc::ir {

// Each distinct node is stored once, with what is known about it.
class Nodes {
 public:
  struct Facts {
    Bounds bounds;
    Variables variables;

    // The cost is the number of operations that one evaluation performs.
    std::int64_t cost = 1;
  };

  Nodes(plan::Expressions& expressions, time::DateRange dates)
      : expressions_(expressions), dates_(dates) {}

  plan::NumberId add(const plan::Node& node);

  // Each overload gives the `value` of a node that refers to the entry.
  std::int64_t add(plan::Table table);
  std::int64_t add(const time::Zone& zone);
  std::int64_t add(const time::Recurrence& recurrence);

  const Facts& facts(plan::NumberId id) const { return facts_[id]; }

 private:
  using NodeKey = std::tuple<plan::Op, plan::NumberId, plan::NumberId, std::int64_t>;
  using RecurrenceKey =
      std::tuple<time::Instant, std::int64_t, time::Recurrence::Unit, std::string>;

  Facts derive_facts(const plan::Node& node) const;

  plan::Expressions& expressions_;
  time::DateRange dates_;
  support::Store<plan::NumberId, Facts> facts_;
  absl::flat_hash_map<NodeKey, plan::NumberId> numbers_;
  absl::flat_hash_map<std::size_t, std::vector<plan::TableId>> tables_by_hash_;
  absl::flat_hash_map<RecurrenceKey, plan::RecurrenceId> recurrences_;
};

}  // namespace pwc::ir
