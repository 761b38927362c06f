// A number may read both a span's `Item` and the run's date, as `today - day` does.

#pragma once

#include <optional>

#include "compiler/ir/algebra.h"

namespace pwc::frontend::pbc::spans {

// The two terms add up to the number.
struct ItemTerms {
  // This term reads nothing but `Item`.
  ir::Number of_item;

  // The rest does not read `Item`.
  ir::Number rest;
};

// The result is empty if the number is no such sum.
std::optional<ItemTerms> item_terms(ir::Algebra& algebra, ir::Number number);

ItemTerms scaled(ir::Algebra& algebra, const ItemTerms& terms, std::int64_t factor);

}  // namespace pwc::frontend::pbc::spans
