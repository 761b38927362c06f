#include "runtime/plan/bounds.h"

#include <algorithm>

#include "runtime/plan/evaluate.h"

namespace pwc::plan {
namespace {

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
      {time::floor_divide(left.low, right.low), time::floor_divide(left.low, right.high),
       time::floor_divide(left.high, right.low), time::floor_divide(left.high, right.high)});
  return {low, high};
}

// Some operations count up and start again. This is true of one that does not do so within `left`.
bool stays_in_one_cycle(const Node& node, Bounds left, Bounds right) {
  switch (node.op) {
    case Op::Modulo:
      return right.is_point() && right.low > 0 &&
             time::floor_divide(left.low, right.low) == time::floor_divide(left.high, right.low);

    case Op::Month:
    case Op::DayOfYear:
      return time::to_civil(left.low).year == time::to_civil(left.high).year;

    case Op::DayOfMonth: {
      const time::CivilDate first = time::to_civil(left.low);
      const time::CivilDate last = time::to_civil(left.high);
      return first.year == last.year && first.month == last.month;
    }

    case Op::Weekday:
      return Wide{left.high} - left.low < 7 && time::weekday(left.low) <= time::weekday(left.high);

    default:
      return false;
  }
}

// Long stretches of a table are not worth reading.
Bounds bounds_of_lookup(const Expressions& expressions, const Node& node, Bounds argument) {
  constexpr std::int64_t max_stretch = 64;
  if (Wide{argument.high} - argument.low > max_stretch) {
    return {};
  }

  Bounds seen{INT64_MAX, INT64_MIN};
  for (std::int64_t step = 0; step <= argument.high - argument.low; ++step) {
    const std::int64_t value = apply(expressions, node, argument.low + step, 0);
    seen = {std::min(seen.low, value), std::max(seen.high, value)};
  }
  return seen;
}

}  // namespace

Bounds bounds_of(const Expressions& expressions, const Node& node, Bounds left, Bounds right) {
  const auto never_falls = [&] {
    return Bounds{apply(expressions, node, left.low, right.low),
                  apply(expressions, node, left.high, right.high)};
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
      return narrow(Wide{left.low} - time::seconds_per_day,
                    Wide{left.high} + time::seconds_per_day);

    case Op::Lookup: {
      const Table& table = expressions.tables[static_cast<TableId>(node.value)];
      const auto [low, high] = std::ranges::minmax(table.values);
      return {low, high};
    }

    default:
      return {};
  }
}

Region Region::at(const Moment& moment) {
  return {{moment.day, moment.day},
          {moment.time, moment.time},
          {moment.number, moment.number},
          {moment.item, moment.item}};
}

Bounds bounds_over(const Expressions& expressions, NumberId number, const Region& region) {
  const Node& node = expressions.numbers[number];

  switch (node.op) {
    case Op::Constant:
      return {node.value, node.value};
    case Op::RunDay:
      return region.day;
    case Op::RunTime:
      return region.time;
    case Op::ActualTime:
      return {};
    case Op::RunNumber:
      return region.number;
    case Op::Item:
      return region.item;
    default:
      break;
  }

  const Bounds left = bounds_over(expressions, node.left, region);
  const Bounds right =
      operand_count(node.op) == 2 ? bounds_over(expressions, node.right, region) : Bounds{0, 0};

  if (left.is_point() && right.is_point()) {
    const std::int64_t value = apply(expressions, node, left.low, right.low);
    return {value, value};
  }
  if (stays_in_one_cycle(node, left, right)) {
    return {apply(expressions, node, left.low, right.low),
            apply(expressions, node, left.high, right.high)};
  }
  if (node.op == Op::Lookup) {
    return bounds_of_lookup(expressions, node, left);
  }
  return bounds_of(expressions, node, left, right);
}

Bounds item_bounds(const Expressions& expressions, const Span& span, const Region& region) {
  const Bounds first = bounds_over(expressions, span.first, region);
  const Bounds last = bounds_over(expressions, span.last, region);

  return span.step > 0 ? Bounds{first.low, last.high} : Bounds{last.low, first.high};
}

}  // namespace pwc::plan
