#include "compiler/frontend/pbc/builtins/time/days.h"

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/ruby/lift.h"

namespace pwc::frontend::pbc::dates {
namespace {

constexpr std::int64_t shortest_month = 28;
constexpr std::int64_t longest_month = 31;

// A field runs from 1 to `most`, or from -1 to `-most`.
bool is_field(Machine& machine, Number field, std::int64_t most) {
  return is_within(machine, field, 1, most) || is_within(machine, field, -most, -1);
}

void expect_year(Machine& machine, Number year) {
  if (!is_within(machine, year, first_year, last_year)) {
    refuse_distant(machine);
  }
}

// The result starts the `position`-th stretch of `length` days between `first` and `end`, which is
// not included.
std::optional<Number> nth_between(Machine& machine, Number first, Number end, Number position,
                                  std::int64_t length) {
  ir::Algebra& algebra = machine.algebra();
  Witness& witness = machine.witness();
  const Number days = algebra.multiply(position, length);

  if (witness.less(position, 0)) {
    const Number day = algebra.add(end, days);
    return witness.less(day, first) ? std::nullopt : std::optional(day);
  }

  const Number day = algebra.add(first, algebra.subtract(days, length));
  return witness.less(day, end) ? std::optional(day) : std::nullopt;
}

// 4 January is always in week 1.
Number first_week_start(ir::Algebra& algebra, Number year) {
  const Number fourth = algebra.make_day(year, 1, 4);
  return algebra.subtract(algebra.add(fourth, 1), day_of_week(algebra, fourth));
}

// A week belongs to the year of its Thursday.
Number thursday_of(ir::Algebra& algebra, Number day) {
  return algebra.subtract(algebra.add(day, 4), day_of_week(algebra, day));
}

void expect_numeric(Machine& machine, const Value& value) {
  if (!numbers::is_number(value)) {
    machine.raise("TypeError", "expected numeric");
  }
}

Number whole_days(Machine& machine, const Value& days) {
  if (const auto* count = days.as<Integer>()) {
    return *count;
  }
  expect_numeric(machine, days);

  const Value whole = machine.send(days, "floor");
  if (!machine.send(days, "==", {whole}).is_truthy()) {
    machine.refuse("pwc does not move a Date by a fraction of a day",
                   "round the days with `floor`, or use a DateTime or a Time");
  }
  return expect_number(machine, whole);
}

}  // namespace

bool is_within(Machine& machine, Number number, std::int64_t least, std::int64_t most) {
  if (machine.witness().bounds(number).within(least, most)) {
    return true;
  }

  ir::Algebra& algebra = machine.algebra();
  return !machine.witness().holds(
      algebra.add(algebra.less(number, least), algebra.less(most, number)));
}

void refuse_distant(Machine& machine) {
  machine.refuse("this date is outside the years 1583 to 15000",
                 "pwc has only the Gregorian calendar: write the year in full, and use a date such "
                 "as 1900-01-01 for the distant past");
}

void raise_invalid_date(Machine& machine) {
  machine.raise("Date::Error", "invalid date");
}

Number expect_moderate(Machine& machine, Number count) {
  constexpr std::int64_t most = std::int64_t{1} << 40;

  if (!is_within(machine, count, -most, most)) {
    refuse_distant(machine);
  }
  return count;
}

Date to_date(Machine& machine, Number day) {
  static const time::Day first = time::first_of_month(first_year, 1);
  static const time::Day last = time::first_of_month(last_year + 1, 1) - 1;

  if (!is_within(machine, day, first, last)) {
    refuse_distant(machine);
  }
  return {tabulated_if_costly(machine, day)};
}

std::optional<Number> civil_day(Machine& machine, Number year, Number month, Number day) {
  ir::Algebra& algebra = machine.algebra();
  Witness& witness = machine.witness();

  if (!is_field(machine, month, 12) || !is_field(machine, day, longest_month)) {
    return std::nullopt;
  }
  expect_year(machine, year);

  if (!is_within(machine, month, 1, 12)) {
    month = algebra.add(month, 13);
  }

  const bool is_in_every_month = witness.bounds(day).within(-shortest_month, shortest_month);
  if (is_within(machine, day, 1, longest_month)) {
    const Number result = algebra.make_day(year, month, day);
    const bool exists = is_in_every_month || witness.equal(algebra.day_of_month(result), day);
    return exists ? std::optional(result) : std::nullopt;
  }

  const Number first = algebra.make_day(year, month, 1);
  const Number result = algebra.add(algebra.month_end(first), algebra.add(day, 1));
  return is_in_every_month || !witness.less(result, first) ? std::optional(result) : std::nullopt;
}

std::optional<Number> ordinal_day(Machine& machine, Number year, Number day) {
  ir::Algebra& algebra = machine.algebra();

  if (!is_field(machine, day, 366)) {
    return std::nullopt;
  }
  expect_year(machine, year);

  return nth_between(machine, algebra.make_day(year, 1, 1),
                     algebra.make_day(algebra.add(year, 1), 1, 1), day, 1);
}

std::optional<Number> commercial_day(Machine& machine, Number year, Number week, Number weekday) {
  ir::Algebra& algebra = machine.algebra();

  if (!is_field(machine, week, 53) || !is_field(machine, weekday, 7)) {
    return std::nullopt;
  }
  expect_year(machine, year);

  const std::optional<Number> monday =
      nth_between(machine, first_week_start(algebra, year),
                  first_week_start(algebra, algebra.add(year, 1)), week, 7);
  if (!monday) {
    return std::nullopt;
  }
  return algebra.add(*monday, algebra.add(weekday, is_within(machine, weekday, 1, 7) ? -1 : 7));
}

Number expect_day(Machine& machine, std::optional<Number> day) {
  if (!day) {
    raise_invalid_date(machine);
  }
  return *day;
}

Number plus_days(Machine& machine, Number day, const Value& days, int sign) {
  ir::Algebra& algebra = machine.algebra();
  const Number count = expect_moderate(machine, whole_days(machine, days));

  return to_date(machine, sign < 0 ? algebra.subtract(day, count) : algebra.add(day, count)).day;
}

Number plus_months(Machine& machine, Number day, const Value& months, int sign) {
  if (sign < 0) {
    expect_numeric(machine, months);
  }

  const Value shift = months.is<Integer>() && sign > 0
                          ? months
                          : machine.send(machine.send(sign, "*", {months}), "floor");
  const Number count = expect_moderate(machine, expect_number(machine, shift));
  return to_date(machine, machine.algebra().add_months(day, count)).day;
}

Number week_year(ir::Algebra& algebra, Number day) {
  return algebra.year(thursday_of(algebra, day));
}

Number week_of_year(ir::Algebra& algebra, Number day) {
  return algebra.divide(algebra.add(algebra.day_of_year(thursday_of(algebra, day)), 6), 7);
}

Number day_of_week(ir::Algebra& algebra, Number day) {
  return algebra.add(algebra.weekday(algebra.subtract(day, 1)), 1);
}

Number week_from(ir::Algebra& algebra, Number day, int first_weekday) {
  const Number days_into_week = algebra.weekday(algebra.subtract(day, first_weekday));
  const Number week_end = algebra.add(algebra.day_of_year(day), 6);
  return algebra.divide(algebra.subtract(week_end, days_into_week), 7);
}

bool is_leap_year(Machine& machine, Number year) {
  ir::Algebra& algebra = machine.algebra();
  const auto divides = [&](std::int64_t period) {
    return algebra.equal(algebra.modulo(year, period), 0);
  };

  return machine.witness().holds(
      algebra.add(algebra.subtract(divides(4), divides(100)), divides(400)));
}

}  // namespace pwc::frontend::pbc::dates
