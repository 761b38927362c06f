#pragma once

#include "compiler/ir/expression_copier.h"
#include "runtime/plan/limits.h"

namespace pwc::backend {

// This gathers the expressions that are asked for. What nobody asks for is dropped, and the new ids
// depend on the order of asking alone.
class UsedExpressions final : public ir::ExpressionCopier {
 public:
  // The limit only guards the stack: texts, options and numbers each add their own depth.
  explicit UsedExpressions(const plan::Expressions& all)
      : ExpressionCopier(all, 3 * plan::max_expression_depth) {}

  const plan::Expressions& expressions() const { return used_; }

 private:
  plan::NumberId add(const plan::Node& node) override { return used_.numbers.add(node); }

  plan::StringId add(const std::string& string) override { return used_.strings.add(string); }

  plan::TextId add(std::span<const plan::Piece> text) override { return used_.texts.add(text); }

  plan::OptionsId add(std::span<const plan::TextId> ids) override { return used_.options.add(ids); }

  plan::TableId add(const plan::Table& table) override { return used_.tables.add(table); }

  plan::ZoneId add(const time::Zone& zone) override { return used_.zones.add(zone); }

  plan::RecurrenceId add(const time::Recurrence& recurrence) override {
    return used_.recurrences.add(recurrence);
  }

  plan::Expressions used_;
};

}  // namespace pwc::backend
