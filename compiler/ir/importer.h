#pragma once

#include "compiler/ir/expression_copier.h"
#include "compiler/ir/program.h"

namespace pwc::ir {

// An importer interns the expressions of one program in another.
class Importer final : public ExpressionCopier {
 public:
  Importer(const plan::Expressions& from, Algebra& algebra, Texts& texts)
      : ExpressionCopier(from), algebra_(algebra), texts_(texts) {}

  Importer(const Program& from, Program& to)
      : Importer(from.plan().expressions, to.algebra(), to.texts()) {}

  using ExpressionCopier::copy;

  Number copy(Number number);
  Text copy(Text text);

 private:
  plan::NumberId add(const plan::Node& node) override;
  plan::StringId add(const std::string& string) override;
  plan::TextId add(std::span<const plan::Piece> text) override;
  plan::OptionsId add(std::span<const plan::TextId> options) override;
  plan::TableId add(const plan::Table& table) override;
  plan::ZoneId add(const time::Zone& zone) override;
  plan::RecurrenceId add(const time::Recurrence& recurrence) override;

  Algebra& algebra_;
  Texts& texts_;
};

}  // namespace pwc::ir
