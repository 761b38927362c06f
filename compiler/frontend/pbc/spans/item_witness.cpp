#include "compiler/frontend/pbc/spans/item_witness.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace pwc::frontend::pbc::spans {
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

std::int64_t ItemWitness::pin(ir::Number number) {
  const ir::Bounds known = days_.bounds(number);
  if (known.is_point()) {
    return known.low;
  }

  if (algebra_.variables(number).run) {
    const ir::Number simpler = with_run_pinned(number);
    if (reads_item_and_run(algebra_, simpler)) {
      throw SpanEscape{};
    }
    return days_.pin(simpler);
  }

  if (!has_few_values(known)) {
    throw SpanEscape{};
  }
  return witness().pin(number);
}

Witness& ItemWitness::witness() {
  if (cases_ == nullptr) {
    throw NeedsCases{};
  }
  return *cases_;
}

// The number stays the same for the span's items, but the run's part in its comparisons and
// remainders is pinned.
ir::Number ItemWitness::with_run_pinned(ir::Number number) {
  if (!reads_item_and_run(algebra_, number)) {
    return number;
  }

  const plan::Node node = algebra_.node_of(number);
  if (node.op == plan::Op::Weekday) {
    const ir::Number day = remainder_for_items(algebra_.load(node.left), 7);
    return algebra_.add(algebra_.weekday(day), number.addend());
  }
  if (plan::operand_count(node.op) != 2) {
    return number;
  }

  const ir::Number left = with_run_pinned(algebra_.load(node.left));
  const ir::Number right = with_run_pinned(algebra_.load(node.right));

  switch (node.op) {
    case plan::Op::Add:
      return algebra_.add(algebra_.add(left, right), number.addend());
    case plan::Op::Subtract:
      return algebra_.add(algebra_.subtract(left, right), number.addend());
    case plan::Op::Modulo:
      return algebra_.add(remainder_for_items(left, right), number.addend());
    case plan::Op::Less:
    case plan::Op::Equal:
      return algebra_.add(comparison_for_items(node.op, left, right), number.addend());
    default:
      return number;
  }
}

// The result is empty unless the difference reads both the item and the run, is a sum of such
// terms, and cannot overflow.
std::optional<ItemTerms> ItemWitness::terms_between(ir::Number left, ir::Number right) const {
  const auto is_moderate = [&](ir::Number term) {
    constexpr std::int64_t largest = std::int64_t{1} << 60;
    return days_.bounds(term).within(-largest, largest);
  };

  const ir::Number gap = algebra_.subtract(left, right);
  const std::optional<ItemTerms> terms =
      reads_item_and_run(algebra_, gap) ? item_terms(algebra_, gap) : std::nullopt;

  const bool is_usable =
      terms &&
      std::ranges::all_of(std::array{left, right, terms->of_item, terms->rest}, is_moderate);
  return is_usable ? terms : std::nullopt;
}

// This handles a remainder such as `(today - day) % 7`.
ir::Number ItemWitness::remainder_for_items(ir::Number dividend, ir::Number divisor) {
  const std::optional<ItemTerms> terms = terms_between(dividend, 0);
  if (terms && divisor.is_constant() && has_few_values({0, *divisor.constant()})) {
    dividend = algebra_.add(terms->of_item, days_.pin(algebra_.modulo(terms->rest, divisor)));
  }
  return algebra_.modulo(dividend, divisor);
}

// `day == today` and `day.year < today.year` change their answer at one or two items, where the
// span is cut. `day.wday == today.wday` changes it all the time, but the run's side has few values.
ir::Number ItemWitness::comparison_for_items(plan::Op op, ir::Number left, ir::Number right) {
  const ir::Number comparison = compared(algebra_, op, left, right);

  const std::optional<ItemTerms> gap = terms_between(left, right);
  if (!gap || !ends_) {
    return comparison;
  }

  const std::optional<int> direction = direction_of(gap->of_item);
  if (!direction) {
    return has_few_values(days_.bounds(gap->rest))
               ? compared(algebra_, op, algebra_.add(gap->of_item, days_.pin(gap->rest)), 0)
               : comparison;
  }

  const Ends ends = *ends_;
  const ItemTerms rising = scaled(algebra_, *gap, *direction);
  const auto cut_at = [&](std::int64_t level) {
    const ir::Number cut = first_item_reaching(rising, level);
    if (days_.less(ends.low, cut) && !days_.less(ends.high, cut)) {
      throw NeedsCut{{}, cut};
    }
  };

  if (op == plan::Op::Equal || *direction > 0) {
    cut_at(0);
  }
  if (op == plan::Op::Equal || *direction < 0) {
    cut_at(1);
  }
  return days_.pin(algebra_.with_item(comparison, ends.low));
}

// The direction is 1 if the term never falls from one item to the next, and -1 if it never rises.
std::optional<int> ItemWitness::direction_of(ir::Number of_item) {
  for (const int direction : {1, -1}) {
    if (algebra_.multiply(of_item, direction) == algebra_.item()) {
      return direction;
    }
  }

  const Column values = witness().tabulator().column(of_item);
  days_.tabulator().budget().spend(std::ssize(values) / Budget::units_per_step);

  if (std::ranges::is_sorted(values)) {
    return 1;
  }
  return std::ranges::is_sorted(values, std::greater()) ? std::optional(-1) : std::nullopt;
}

// The result is the lowest item for which the sum of the terms is `level` or more.
ir::Number ItemWitness::first_item_reaching(const ItemTerms& rising, std::int64_t level) {
  const ir::Number target = algebra_.subtract(level, rising.rest);
  if (rising.of_item == algebra_.item()) {
    return target;
  }

  Tabulator& over_items = witness().tabulator();
  const Column values = over_items.column(rising.of_item);

  Column firsts = days_.tabulator().column(target);
  days_.tabulator().budget().spend(std::ssize(firsts) / Budget::units_per_step);
  for (std::int64_t& first : firsts) {
    first = over_items.dates().first + (std::ranges::lower_bound(values, first) - values.begin());
  }
  return days_.tabulator().number(std::move(firsts));
}

}  // namespace pwc::frontend::pbc::spans
