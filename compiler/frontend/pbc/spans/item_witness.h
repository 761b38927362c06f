// A guard on `Item` either splits the items of a span into cases, or cuts the span in two.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontend/pbc/partial/witness.h"
#include "compiler/frontend/pbc/spans/item_terms.h"

namespace pwc::frontend::pbc::spans {

// The code only looked at the item, which it may do if it is run once for each case.
struct NeedsCases : SpanEscape {};

// The code compared the item with something of the run's. The items below `item` all give one
// answer, so the span can be cut there.
struct NeedsCut : SpanEscape {
  ir::Number item;
};

class ItemWitness final : public ItemGuards {
 public:
  // No item of the span lies outside these, which may depend on the date.
  struct Ends {
    ir::Number low;
    ir::Number high;
  };

  // The span cannot be cut without `ends`. The witness `cases` takes the guards on the item alone,
  // and so narrows the items for which the code is being run.
  ItemWitness(Witness& days, ir::Bounds bounds, std::optional<Ends> ends = std::nullopt,
              Witness* cases = nullptr)
      : days_(days), algebra_(days.algebra()), bounds_(bounds), ends_(ends), cases_(cases) {}

  ir::Bounds bounds() const override { return bounds_; }

  std::int64_t pin(ir::Number number) override;
  Witness& witness() override;

 private:
  ir::Number with_run_pinned(ir::Number number);
  std::optional<ItemTerms> terms_between(ir::Number left, ir::Number right) const;
  ir::Number remainder_for_items(ir::Number dividend, ir::Number divisor);
  ir::Number comparison_for_items(plan::Op op, ir::Number left, ir::Number right);
  std::optional<int> direction_of(ir::Number of_item);
  ir::Number first_item_reaching(const ItemTerms& rising, std::int64_t level);

  Witness& days_;
  ir::Algebra& algebra_;
  ir::Bounds bounds_;
  std::optional<Ends> ends_;
  Witness* cases_;
};

}  // namespace pwc::frontend::pbc::spans
