#include "compiler/frontend/pbc/partial/item_terms.h"

namespace pwc::frontend::pbc {

std::optional<ItemTerms> item_terms(ir::Algebra& algebra, ir::Number number) {
  const ir::Variables reads = algebra.variables(number);
  if (!reads.item) {
    return ItemTerms{0, number};
  }
  if (!reads.run) {
    return ItemTerms{ir::Number(*number.base, 0), number.offset};
  }

  const plan::Node node = algebra.expressions().numbers[*number.base];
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
    const ir::Number factor = algebra.load(node.right);
    if (!factor.is_constant()) {
      return std::nullopt;
    }
    left = scaled(algebra, *left, factor.offset);
    right = ItemTerms{};
  }

  return ItemTerms{algebra.add(left->of_item, right->of_item),
                   algebra.add(algebra.add(left->rest, right->rest), number.offset)};
}

ItemTerms scaled(ir::Algebra& algebra, const ItemTerms& terms, std::int64_t factor) {
  return {algebra.multiply(terms.of_item, factor), algebra.multiply(terms.rest, factor)};
}

}  // namespace pwc::frontend::pbc
