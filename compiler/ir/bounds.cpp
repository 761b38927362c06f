#include "compiler/ir/bounds.h"

#include <algorithm>

#include "runtime/plan/evaluate.h"

namespace pwc::ir {
namespace {

using plan::Op;

__extension__ using Wide = __int128;

Bounds narrow(Wide low, Wide high) {
  if (low <= INT64_MIN || high >= INT64_MAX) {
    return {};
  }
  return {static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
}

Bounds product(Bounds left, Bounds right) {
  const auto [low, high] = std::minmax({Wide{left.low} * right.low, Wide{left.low} * right.high,
                                        Wide{left.high} * right.low, Wide{left.high} * right.high});
  return narrow(low, high);
}

Bounds quotient(Bounds left, Bounds right) {
  if (right.low <= 0) {
    return {};
  }

  const auto [low, high] = std::minmax(
      {plan::floor_divide(left.low, right.low), plan::floor_divide(left.low, right.high),
       plan::floor_divide(left.high, right.low), plan::floor_divide(left.high, right.high)});
  return {low, high};
}

}  // namespace

Bounds bounds_of(const plan::Expressions& expressions, const plan::Node& node, Bounds left,
                 Bounds right) {
  const auto never_falls = [&] {
    return Bounds{plan::apply(expressions, node, left.low, right.low),
                  plan::apply(expressions, node, left.high, right.high)};
  };

  switch (node.op) {
    case Op::Constant:
      return {node.value, node.value};

    case Op::Add:
      return narrow(Wide{left.low} + right.low, Wide{left.high} + right.high);
    case Op::Subtract:
      return narrow(Wide{left.low} - right.high, Wide{left.high} - right.low);
    case Op::Multiply:
      return product(left, right);
    case Op::Divide:
      return quotient(left, right);
    case Op::Modulo:
      return right.low > 0 ? Bounds{0, right.high - 1} : Bounds{};

    case Op::Less:
      return {left.high < right.low ? 1 : 0, left.low < right.high ? 1 : 0};
    case Op::Equal:
      return {0, left.low <= right.high && right.low <= left.high ? 1 : 0};

    case Op::Month:
      return {1, 12};
    case Op::DayOfMonth:
      return {1, 31};
    case Op::DayOfYear:
      return {1, 366};
    case Op::Weekday:
      return {0, 6};

    case Op::Minimum:
    case Op::Maximum:
    case Op::AddMonths:
    case Op::FirstOfMonth:
    case Op::Year:
    case Op::MonthStart:
    case Op::InstanceAt:
    case Op::InstanceIndex:
      return never_falls();

    case Op::ToWall:
    case Op::ToInstant:
      return narrow(Wide{left.low} - plan::seconds_per_day,
                    Wide{left.high} + plan::seconds_per_day);

    case Op::Lookup: {
      const plan::Table& table = expressions.tables[static_cast<plan::TableId>(node.value)];
      const auto [low, high] = std::ranges::minmax(table.values);
      return {low, high};
    }

    default:
      return {};
  }
}

}  // namespace pwc::ir
