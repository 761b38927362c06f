// The part of Witness that takes guards on a span's `Item`.

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "compiler/frontend/pbc/partial/witness.h"

namespace pwc::frontend::pbc {
namespace {

// A guard on a number with more values would tell nearly all items, or all days, apart.
bool has_few_values(ir::Bounds bounds) {
  constexpr std::uint64_t most_values = 64;
  return static_cast<std::uint64_t>(bounds.high) - bounds.low <= most_values;
}

bool reads_item_and_run(const ir::Algebra& algebra, ir::Number number) {
  const ir::Variables reads = algebra.variables(number);
  return reads.item && reads.run;
}

ir::Number compared(ir::Algebra& algebra, plan::Op op, ir::Number left, ir::Number right) {
  return op == plan::Op::Equal ? algebra.equal(left, right) : algebra.less(left, right);
}

}  // namespace

std::int64_t Witness::pin_item(ir::Number number) {
  const ir::Bounds known = bounds(number);
  if (known.is_point()) {
    return known.low;
  }

  if (algebra().variables(number).run) {
    const ir::Number simpler = with_run_pinned(number);
    if (reads_item_and_run(algebra(), simpler)) {
      throw SpanEscape{};
    }
    return pin(simpler);
  }

  if (!has_few_values(known)) {
    throw SpanEscape{};
  }
  if (item_witness_ == nullptr) {
    throw SpanEscape{.is_for_guard = true};
  }
  return item_witness_->pin(number);
}

// The same number for the span's items, with the run's part in its comparisons and remainders
// pinned.
ir::Number Witness::with_run_pinned(ir::Number number) {
  ir::Algebra& algebra = this->algebra();
  if (!reads_item_and_run(algebra, number)) {
    return number;
  }

  const plan::Node node = algebra.expressions().numbers[*number.base];
  if (node.op == plan::Op::Weekday) {
    const ir::Number day = remainder_for_items(algebra.load(node.left), 7);
    return algebra.add(algebra.weekday(day), number.offset);
  }
  if (plan::operand_count(node.op) != 2) {
    return number;
  }

  const ir::Number left = with_run_pinned(algebra.load(node.left));
  const ir::Number right = with_run_pinned(algebra.load(node.right));

  switch (node.op) {
    case plan::Op::Add:
      return algebra.add(algebra.add(left, right), number.offset);
    case plan::Op::Subtract:
      return algebra.add(algebra.subtract(left, right), number.offset);
    case plan::Op::Modulo:
      return algebra.add(remainder_for_items(left, right), number.offset);
    case plan::Op::Less:
    case plan::Op::Equal:
      return algebra.add(comparison_for_items(node.op, left, right), number.offset);
    default:
      return number;
  }
}

// Nothing unless the difference reads both, is a sum of such terms, and cannot overflow.
std::optional<ItemTerms> Witness::terms_between(ir::Number left, ir::Number right) const {
  const auto is_moderate = [&](ir::Number term) {
    constexpr std::int64_t largest = std::int64_t{1} << 60;
    return bounds(term).within(-largest, largest);
  };

  const ir::Number gap = algebra().subtract(left, right);
  const std::optional<ItemTerms> terms =
      reads_item_and_run(algebra(), gap) ? item_terms(algebra(), gap) : std::nullopt;

  const bool is_usable =
      terms &&
      std::ranges::all_of(std::array{left, right, terms->of_item, terms->rest}, is_moderate);
  return is_usable ? terms : std::nullopt;
}

// For `(today - day) % 7`.
ir::Number Witness::remainder_for_items(ir::Number dividend, ir::Number divisor) {
  ir::Algebra& algebra = this->algebra();

  const std::optional<ItemTerms> terms = terms_between(dividend, 0);
  if (terms && divisor.is_constant() && has_few_values({0, divisor.offset})) {
    dividend = algebra.add(terms->of_item, pin(algebra.modulo(terms->rest, divisor)));
  }
  return algebra.modulo(dividend, divisor);
}

// `day == today` and `day.year < today.year` change their answer at one or two items, where the
// span is cut. `day.wday == today.wday` changes it all the time, but the run's side has few values.
ir::Number Witness::comparison_for_items(plan::Op op, ir::Number left, ir::Number right) {
  ir::Algebra& algebra = this->algebra();
  const ir::Number comparison = compared(algebra, op, left, right);

  const std::optional<ItemTerms> gap = terms_between(left, right);
  if (!gap || !item_ends_) {
    return comparison;
  }

  const std::optional<int> direction = direction_of(gap->of_item);
  if (!direction) {
    return has_few_values(bounds(gap->rest))
               ? compared(algebra, op, algebra.add(gap->of_item, pin(gap->rest)), 0)
               : comparison;
  }

  const ItemEnds ends = *item_ends_;
  const ItemTerms rising = scaled(algebra, *gap, *direction);
  const auto cut_at = [&](std::int64_t level) {
    const ir::Number cut = first_item_reaching(rising, level);
    if (less(ends.low, cut) && !less(ends.high, cut)) {
      throw SpanEscape{.cut = cut};
    }
  };

  if (op == plan::Op::Equal || *direction > 0) {
    cut_at(0);
  }
  if (op == plan::Op::Equal || *direction < 0) {
    cut_at(1);
  }
  return pin(algebra.with_item(comparison, ends.low));
}

// 1 if it never falls from one item to the next, and -1 if it never rises.
std::optional<int> Witness::direction_of(ir::Number of_item) {
  for (const int direction : {1, -1}) {
    if (algebra().multiply(of_item, direction) == algebra().item()) {
      return direction;
    }
  }
  if (item_witness_ == nullptr) {
    throw SpanEscape{.is_for_guard = true};
  }

  const Column values = item_witness_->tabulator().column(of_item);
  tabulator_.budget().spend(std::ssize(values) / Budget::units_per_step);

  if (std::ranges::is_sorted(values)) {
    return 1;
  }
  return std::ranges::is_sorted(values, std::greater()) ? std::optional(-1) : std::nullopt;
}

// The lowest item for which the sum of the terms is `level` or more.
ir::Number Witness::first_item_reaching(const ItemTerms& rising, std::int64_t level) {
  const ir::Number target = algebra().subtract(level, rising.rest);
  if (rising.of_item == algebra().item()) {
    return target;
  }

  Tabulator& over_items = item_witness_->tabulator();
  const Column values = over_items.column(rising.of_item);

  Column firsts = tabulator_.column(target);
  tabulator_.budget().spend(std::ssize(firsts) / Budget::units_per_step);
  for (std::int64_t& first : firsts) {
    first = over_items.dates().first + (std::ranges::lower_bound(values, first) - values.begin());
  }
  return tabulator_.number(std::move(firsts));
}

}  // namespace pwc::frontend::pbc
