#include "compiler/frontend/pbc/spans/item_terms.h"

namespace pwc::frontend::pbc::spans {

std::optional<ItemTerms> item_terms(ir::Algebra& algebra, ir::Number number) {
  const ir::Variables reads = algebra.variables(number);
  if (!reads.item) {
    return ItemTerms{0, number};
  }
  if (!reads.run) {
    return ItemTerms{number.term(), number.addend()};
  }

  const plan::Node node = algebra.node_of(number);
  if (node.op != plan::Op::Add && node.op != plan::Op::Subtract && node.op != plan::Op::Multiply) {
    return std::nullopt;
  }

  std::optional<ItemTerms> left = item_terms(algebra, algebra.load(node.left));
  std::optional<ItemTerms> right = item_terms(algebra, algebra.load(node.right));
  if (!left || !right) {
    return std::nullopt;
  }

  if (node.op == plan::Op::Subtract) {
    right = scaled(algebra, *right, -1);
  } else if (node.op == plan::Op::Multiply) {
    const std::optional<std::int64_t> factor = algebra.load(node.right).constant();
    if (!factor) {
      return std::nullopt;
    }
    left = scaled(algebra, *left, *factor);
    right = ItemTerms{};
  }

  return ItemTerms{algebra.add(left->of_item, right->of_item),
                   algebra.add(algebra.add(left->rest, right->rest), number.addend())};
}

ItemTerms scaled(ir::Algebra& algebra, const ItemTerms& terms, std::int64_t factor) {
  return {algebra.multiply(terms.of_item, factor), algebra.multiply(terms.rest, factor)};
}

}  // namespace pwc::frontend::pbc::spans
