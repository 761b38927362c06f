#include "compiler/ir/algebra.h"

#include <utility>

#include "compiler/ir/nodes.h"
#include "runtime/plan/bounds.h"
#include "runtime/plan/evaluate.h"

namespace pwc::ir {
namespace {

using plan::Op;

std::int64_t wrapping_sum(std::int64_t left, std::int64_t right) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) + right);
}

std::int64_t wrapping_product(std::int64_t left, std::int64_t right) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) * right);
}

// The result is empty unless the zone has one offset at `times`, which are instants or wall times.
std::optional<std::int64_t> sole_offset(const time::Zone& zone, Bounds times) {
  constexpr std::int64_t farthest = std::int64_t{1} << 39;
  constexpr std::int64_t margin = time::seconds_per_day;

  if (times.within(-farthest, farthest) &&
      zone.is_steady(times.low - margin, times.high + margin)) {
    return zone.offset_at(times.low);
  }
  return zone.fixed_offset();
}

}  // namespace

Algebra::Algebra(plan::Expressions& expressions, time::DateRange dates)
    : expressions_(expressions), nodes_(std::make_unique<Nodes>(expressions, dates)) {}

Algebra::~Algebra() = default;

Number Algebra::run_day() {
  return {nodes_->add(plan::Node{Op::RunDay}), 0};
}

Number Algebra::run_time() {
  return {nodes_->add(plan::Node{Op::RunTime}), 0};
}

Number Algebra::run_number() {
  return {nodes_->add(plan::Node{Op::RunNumber}), 0};
}

Number Algebra::actual_time() {
  return {nodes_->add(plan::Node{Op::ActualTime}), 0};
}

Number Algebra::item() {
  return {nodes_->add(plan::Node{Op::Item}), 0};
}

Number Algebra::shifted(Number number, std::int64_t by) {
  number.offset_ = wrapping_sum(number.offset_, by);
  return number;
}

Number Algebra::add(Number left, Number right) {
  if (right.is_constant()) {
    return shifted(left, right.offset_);
  }
  if (left.is_constant()) {
    return shifted(right, left.offset_);
  }

  const Number sum = make(Op::Add, left.term(), right.term());
  return shifted(sum, wrapping_sum(left.offset_, right.offset_));
}

Number Algebra::subtract(Number left, Number right) {
  const std::int64_t offset = wrapping_sum(left.offset_, wrapping_product(right.offset_, -1));

  if (left.base_ == right.base_) {
    return offset;
  }
  if (right.is_constant()) {
    return shifted(left.term(), offset);
  }

  // A day less its day of the month is the last day of the month before.
  if (const auto field = match(right, Op::DayOfMonth);
      field && load(field->left).base_ == left.base_) {
    const Number day = load(field->left);
    return shifted(month_start(day), wrapping_sum(offset, -day.offset_ - 1));
  }
  return shifted(make(Op::Subtract, left.term(), right.term()), offset);
}

Number Algebra::multiply(Number left, Number right) {
  if (left.is_constant()) {
    std::swap(left, right);
  }
  if (!right.is_constant()) {
    return make(Op::Multiply, left, right);
  }

  const std::int64_t offset = wrapping_product(left.offset_, right.offset_);
  if (left.is_constant()) {
    return offset;
  }

  const Scaled scaled = as_scaled(left);
  const std::int64_t factor = wrapping_product(scaled.factor, right.offset_);
  return shifted(factor == 1 ? scaled.term : make(Op::Multiply, scaled.term, factor), offset);
}

Number Algebra::divide(Number left, Number right) {
  if (left.is_constant() || !right.is_constant() || right.offset_ <= 0) {
    return make(Op::Divide, left, right);
  }

  const Scaled scaled = as_scaled(left);
  if (scaled.factor % right.offset_ == 0) {
    return shifted(multiply(scaled.term, scaled.factor / right.offset_),
                   time::floor_divide(left.offset_, right.offset_));
  }
  return make(Op::Divide, left, right);
}

Number Algebra::modulo(Number left, Number right) {
  if (left.is_constant() || !right.is_constant() || right.offset_ <= 0) {
    return make(Op::Modulo, left, right);
  }

  if (as_scaled(left).factor % right.offset_ == 0) {
    return time::floor_modulo(left.offset_, right.offset_);
  }
  return bounds(left).within(0, right.offset_ - 1) ? left : make(Op::Modulo, left, right);
}

Number Algebra::minimum(Number left, Number right) {
  const Number is_less = less(left, right);
  if (is_less.is_constant()) {
    return is_less.offset_ != 0 ? left : right;
  }
  return make(Op::Minimum, left, right);
}

Number Algebra::maximum(Number left, Number right) {
  const Number is_less = less(left, right);
  if (is_less.is_constant()) {
    return is_less.offset_ != 0 ? right : left;
  }
  return make(Op::Maximum, left, right);
}

Number Algebra::less(Number left, Number right) {
  if (left.base_ == right.base_) {
    return left.offset_ < right.offset_ ? 1 : 0;
  }
  return make(Op::Less, left, right);
}

Number Algebra::equal(Number left, Number right) {
  if (left.base_ == right.base_) {
    return left.offset_ == right.offset_ ? 1 : 0;
  }
  return make(Op::Equal, left, right);
}

Number Algebra::lookup(plan::Table table, Number argument) {
  return make(Op::Lookup, argument, 0, nodes_->add(std::move(table)));
}

Number Algebra::to_wall(const time::Zone& zone, Number instant) {
  if (const std::optional<std::int64_t> offset = sole_offset(zone, bounds(instant))) {
    return add(instant, *offset);
  }
  return make(Op::ToWall, instant, 0, nodes_->add(zone));
}

Number Algebra::to_instant(const time::Zone& zone, Number wall) {
  if (const std::optional<std::int64_t> offset = sole_offset(zone, bounds(wall))) {
    return subtract(wall, *offset);
  }
  return make(Op::ToInstant, wall, 0, nodes_->add(zone));
}

Number Algebra::instance_at(const time::Recurrence& recurrence, Number index) {
  return make(Op::InstanceAt, index, 0, nodes_->add(recurrence));
}

Number Algebra::instance_index(const time::Recurrence& recurrence, Number instant) {
  return make(Op::InstanceIndex, instant, 0, nodes_->add(recurrence));
}

Number Algebra::with_item(Number number, Number value) {
  if (!variables(number).item) {
    return number;
  }

  const plan::Node node = expressions_.numbers[*number.base_];
  if (node.op == Op::Item) {
    return shifted(value, number.offset_);
  }

  const Number left = with_item(load(node.left), value);
  const Number right = plan::operand_count(node.op) == 2 ? with_item(load(node.right), value) : 0;
  return shifted(rebuild(node, left, right), number.offset_);
}

Bounds Algebra::bounds(Number number) const {
  const Bounds offset{number.offset_, number.offset_};
  if (number.is_constant()) {
    return offset;
  }

  const Bounds base = nodes_->facts(*number.base_).bounds;
  return number.offset_ == 0 ? base : bounds_of(expressions_, {Op::Add}, base, offset);
}

Variables Algebra::variables(Number number) const {
  return number.base_ ? nodes_->facts(*number.base_).variables : Variables{};
}

std::int64_t Algebra::cost(Number number) const {
  return number.base_ ? nodes_->facts(*number.base_).cost : 0;
}

std::int64_t Algebra::evaluate(Number number, const plan::Moment& moment) const {
  if (number.is_constant()) {
    return number.offset_;
  }
  return wrapping_sum(plan::evaluate(expressions_, *number.base_, moment), number.offset_);
}

std::optional<plan::Node> Algebra::match(Number number, Op op) const {
  if (number.is_constant() || expressions_.numbers[*number.base_].op != op) {
    return std::nullopt;
  }
  return expressions_.numbers[*number.base_];
}

plan::Node Algebra::node_of(Number number) const {
  return expressions_.numbers[number.base_.value()];
}

plan::NumberId Algebra::store(Number number) {
  if (number.base_ && number.offset_ == 0) {
    return *number.base_;
  }

  const plan::NumberId constant = nodes_->add(plan::Node{.value = number.offset_});
  return number.base_ ? nodes_->add(plan::Node{Op::Add, *number.base_, constant}) : constant;
}

Number Algebra::load(plan::NumberId id) const {
  const plan::Node& node = expressions_.numbers[id];

  if (node.op == Op::Constant) {
    return node.value;
  }
  if (node.op == Op::Add && expressions_.numbers[node.right].op == Op::Constant) {
    return {node.left, expressions_.numbers[node.right].value};
  }
  return {id, 0};
}

plan::RecurrenceId Algebra::store(const time::Recurrence& recurrence) {
  return static_cast<plan::RecurrenceId>(nodes_->add(recurrence));
}

Number Algebra::make(Op op, Number left, Number right, std::int64_t entry) {
  plan::Node node{.op = op, .value = entry};
  if (left.is_constant() && right.is_constant()) {
    return plan::apply(expressions_, node, left.offset_, right.offset_);
  }

  node.left = store(left);
  if (plan::operand_count(op) == 2) {
    node.right = store(right);
  }

  const plan::NumberId id = nodes_->add(node);
  const Bounds known = nodes_->facts(id).bounds;
  return known.low == known.high ? Number(known.low) : Number(id, 0);
}

Number Algebra::rebuild(const plan::Node& node, Number left, Number right) {
  switch (node.op) {
    case Op::Add:
      return add(left, right);
    case Op::Subtract:
      return subtract(left, right);
    case Op::Multiply:
      return multiply(left, right);
    case Op::Divide:
      return divide(left, right);
    case Op::Modulo:
      return modulo(left, right);
    case Op::AddMonths:
      return add_months(left, right);
    case Op::Year:
      return year(left);
    case Op::Month:
      return month(left);
    case Op::DayOfMonth:
      return day_of_month(left);
    case Op::MonthStart:
      return month_start(left);
    default:
      return make(node.op, left, right, node.value);
  }
}

Algebra::Scaled Algebra::as_scaled(Number number) const {
  if (const auto product = match(number, Op::Multiply);
      product && load(product->right).is_constant()) {
    return {load(product->left), load(product->right).offset_};
  }
  return {number.term(), 1};
}

}  // namespace pwc::ir
