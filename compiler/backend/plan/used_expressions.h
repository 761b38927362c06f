#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::backend {

// Copies expressions as they are asked for, operands first. What nobody asks for is dropped, and
// the new ids depend on the order of asking alone.
class UsedExpressions {
 public:
  explicit UsedExpressions(const plan::Expressions& all);

  plan::NumberId use(plan::NumberId id);
  plan::StringId use(plan::StringId id);
  plan::TextId use(plan::TextId id);
  plan::RecurrenceId use(plan::RecurrenceId id);
  plan::Span use(const plan::Span& span);

  const plan::Expressions& expressions() const { return used_; }

 private:
  template <class Id>
  using Renumbering = std::vector<std::optional<Id>>;

  // The new id of an entry, from `copy` if it has none yet.
  template <class Id, class Copy>
  Id renumber(Renumbering<Id>& ids, Id id, Copy copy);

  plan::OptionsId use(plan::OptionsId id);
  plan::Piece use(const plan::Piece& piece);
  std::int64_t use_value(const plan::Node& node);

  const plan::Expressions& all_;
  plan::Expressions used_;
  int depth_ = 0;

  Renumbering<plan::NumberId> numbers_;
  Renumbering<plan::StringId> strings_;
  Renumbering<plan::TextId> texts_;
  Renumbering<plan::OptionsId> options_;
  Renumbering<plan::TableId> tables_;
  Renumbering<plan::ZoneId> zones_;
  Renumbering<plan::RecurrenceId> recurrences_;
};

}  // namespace pwc::backend
