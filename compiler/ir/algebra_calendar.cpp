// This part of Algebra knows the calendar.

#include "compiler/ir/algebra.h"

namespace pwc::ir {
namespace {

using plan::Op;

constexpr std::int64_t shortest_month = 28;

}  // namespace

Number Algebra::year(Number day) {
  return make(Op::Year, same_month(day));
}

Number Algebra::month(Number day) {
  return make(Op::Month, same_month(day));
}

Number Algebra::day_of_month(Number day) {
  if (same_month(day) != day) {
    return day.offset_ + 1;
  }
  return make(Op::DayOfMonth, day);
}

Number Algebra::day_of_year(Number day) {
  return make(Op::DayOfYear, day);
}

Number Algebra::weekday(Number day) {
  return make(Op::Weekday, day);
}

Number Algebra::month_start(Number day) {
  // The eve of a month's first day lies in the month before.
  if (const auto start = match(day, Op::MonthStart); start && day.offset_ == -1) {
    return add_months(add(day, 1), -1);
  }
  return make(Op::MonthStart, same_month(day));
}

Number Algebra::month_end(Number day) {
  return subtract(add_months(month_start(day), 1), 1);
}

Number Algebra::add_months(Number day, Number months) {
  if (months == Number(0)) {
    return day;
  }

  Number anchor = same_month(day);
  if (anchor == day) {
    return make(Op::AddMonths, day, months);
  }

  // Only the anchor's month matters here, so its clamped day does not, and the shifts add up.
  if (const auto earlier = match(anchor, Op::AddMonths); earlier && anchor.offset_ == 0) {
    anchor = load(earlier->left);
    months = add(load(earlier->right), months);
  }
  return add(make(Op::MonthStart, add_months(anchor, months)), day.offset_);
}

Number Algebra::day_of(Number wall) {
  return divide(wall, time::seconds_per_day);
}

Number Algebra::hour(Number wall) {
  return modulo(divide(wall, time::seconds_per_hour), 24);
}

Number Algebra::minute(Number wall) {
  return modulo(divide(wall, time::seconds_per_minute), 60);
}

Number Algebra::second(Number wall) {
  return modulo(wall, time::seconds_per_minute);
}

Number Algebra::make_day(Number year, Number month, Number day) {
  const std::optional<plan::Node> year_field = match(year, Op::Year);
  const std::optional<plan::Node> month_field = match(month, Op::Month);

  if (!year_field || !month_field || year_field->left != month_field->left) {
    return add(make(Op::FirstOfMonth, year, month), subtract(day, 1));
  }

  const Number source = load(year_field->left);
  const Number months = add(multiply(year.offset_, 12), month.offset_);
  const std::optional<plan::Node> day_field = match(day, Op::DayOfMonth);

  if (months == Number(0) && day_field && day_field->left == year_field->left) {
    return add(source, day.offset_);
  }
  return add(add_months(month_start(source), months), subtract(day, 1));
}

Number Algebra::same_month(Number day) const {
  const std::optional<plan::Node> start = match(day, Op::MonthStart);
  return start && day.offset_ >= 0 && day.offset_ < shortest_month ? load(start->left) : day;
}

}  // namespace pwc::ir
