#pragma once

#include <climits>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::ir {

// A copier takes expressions from one store to another as they are asked for, operands first, and
// gives their new ids. A subclass says how the other store takes an entry.
class ExpressionCopier {
 public:
  // An expression that is deeper than `max_depth` is refused with a PlanError.
  explicit ExpressionCopier(const plan::Expressions& from, int max_depth = INT_MAX)
      : from_(from), depth_left_(max_depth) {}

  virtual ~ExpressionCopier() = default;

  ExpressionCopier(const ExpressionCopier&) = delete;
  ExpressionCopier& operator=(const ExpressionCopier&) = delete;

  plan::NumberId copy(plan::NumberId id);
  plan::StringId copy(plan::StringId id);
  plan::TextId copy(plan::TextId id);
  plan::OptionsId copy(plan::OptionsId id);
  plan::RecurrenceId copy(plan::RecurrenceId id);
  plan::Span copy(const plan::Span& span);
  plan::Piece copy(const plan::Piece& piece);

  // The expressions are copied in the order of their ids.
  void copy_all();

  // From now on, `copied` is the copy of the string `id`.
  void substitute(plan::StringId id, plan::StringId copied);

 private:
  template <class Id>
  using NewIds = std::vector<std::optional<Id>>;

  // The operands of each entry have their new ids already.
  virtual plan::NumberId add(const plan::Node& node) = 0;
  virtual plan::StringId add(const std::string& string) = 0;
  virtual plan::TextId add(std::span<const plan::Piece> text) = 0;
  virtual plan::OptionsId add(std::span<const plan::TextId> options) = 0;
  virtual plan::TableId add(const plan::Table& table) = 0;
  virtual plan::ZoneId add(const time::Zone& zone) = 0;
  virtual plan::RecurrenceId add(const time::Recurrence& recurrence) = 0;

  // An entry that has no new id yet gets one from `make`.
  template <class Id, class Make>
  Id renumber(NewIds<Id>& ids, const auto& store, Id id, Make make);

  std::int64_t copy_value(const plan::Node& node);

  const plan::Expressions& from_;
  int depth_left_;

  NewIds<plan::NumberId> numbers_;
  NewIds<plan::StringId> strings_;
  NewIds<plan::TextId> texts_;
  NewIds<plan::OptionsId> options_;
  NewIds<plan::TableId> tables_;
  NewIds<plan::ZoneId> zones_;
  NewIds<plan::RecurrenceId> recurrences_;
};

}  // namespace pwc::ir
