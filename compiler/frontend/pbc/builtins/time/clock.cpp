#include "compiler/frontend/pbc/builtins/time/clock.h"

#include <cmath>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/time/shifts.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::dates {
namespace {

// The interval is longer than any change of the clocks, and shorter than the time between two.
constexpr std::int64_t across_a_change = 6 * time::seconds_per_hour;

void expect_supported(Machine& machine, const TimeZone& time_zone, Number seconds) {
  static const std::int64_t first_date = time::first_of_month(first_year, 1);
  static const std::int64_t first_time = time::first_of_month(1, 1);
  static const std::int64_t end = time::first_of_month(last_year + 1, 1);

  const time::Day first = time_zone.kind == Time::Kind::DateTime ? first_date : first_time;
  if (!is_within(machine, seconds, first * time::seconds_per_day, end * time::seconds_per_day)) {
    refuse_distant(machine);
  }
}

// What a change of the clocks does to a time is 0 on nearly every day. Guarding that keeps it out
// of the time's expression.
Number settled(Machine& machine, Number change) {
  return machine.algebra().variables(change).item ? change : machine.witness().pin(change);
}

// The result is the project's zone, or a fixed one that agrees with it at `times`. The Algebra
// finds that out by itself, but not within a span, whose extent it does not know.
time::Zone zone_at(Machine& machine, Number times) {
  const time::Zone& zone = machine.zone();
  if (zone.fixed_offset() || !machine.algebra().variables(times).item) {
    return zone;
  }

  const ir::Bounds bounds = machine.witness().bounds(times);
  const bool is_steady = bounds.is_known() && zone.is_steady(bounds.low - time::seconds_per_day,
                                                             bounds.high + time::seconds_per_day);
  return is_steady ? time::Zone::fixed(zone.offset_at(bounds.low)) : zone;
}

Time& local_time(Machine& machine, Seconds wall) {
  ir::Algebra& algebra = machine.algebra();
  const time::Zone zone = zone_at(machine, wall.whole);

  const Number first = algebra.to_instant(zone, wall.whole);
  const Number skipped = algebra.subtract(algebra.to_wall(zone, first), wall.whole);

  const Number second = algebra.subtract(
      algebra.to_instant(zone, algebra.add(wall.whole, across_a_change)), across_a_change);
  const Number shows_the_same = algebra.equal(algebra.to_wall(zone, second), wall.whole);
  const Number repeated = algebra.multiply(shows_the_same, algebra.subtract(second, first));

  return machine.make<Time>(Time::Kind::Local, algebra.add(wall.whole, settled(machine, skipped)),
                            algebra.add(first, settled(machine, repeated)), wall.nanoseconds);
}

Seconds carried(ir::Algebra& algebra, Number whole, std::int64_t nanoseconds) {
  return {algebra.add(whole, time::floor_divide(nanoseconds, nanoseconds_per_second)),
          static_cast<std::int32_t>(time::floor_modulo(nanoseconds, nanoseconds_per_second))};
}

Seconds scaled_seconds(Machine& machine, const Value& count, std::int64_t unit) {
  ir::Algebra& algebra = machine.algebra();

  if (const auto* integer = count.as<Integer>()) {
    return {algebra.multiply(expect_moderate(machine, *integer), unit)};
  }

  // A Rational is scaled first, so that whole hours leave no fraction to pin.
  const bool is_exact = count.is<Rational>();
  const Value amount = is_exact ? machine.send(count, "*", {unit}) : count;
  const Value whole = machine.send(amount, "floor");
  const Value fraction = machine.send(amount, "-", {whole});
  const Number units = expect_moderate(machine, expect_number(machine, whole));

  if (is_exact) {
    const Value nanoseconds = machine.send(fraction, "*", {nanoseconds_per_second});
    return carried(algebra, units, machine.witness().pin(expect_number(machine, nanoseconds)));
  }

  // DateTime rounds a Float to the nanosecond, where Time takes its exact value.
  const long double nanoseconds = static_cast<long double>(expect_real(machine, fraction)) *
                                  static_cast<long double>(unit * nanoseconds_per_second);
  return carried(algebra, algebra.multiply(units, unit),
                 std::llround(unit == 1 ? std::floor(nanoseconds) : nanoseconds));
}

}  // namespace

Number day_of(Machine& machine, const Value& moment) {
  const auto* date = moment.as<Date>();
  return date != nullptr ? date->day : machine.algebra().day_of(moment.as<Time>()->wall);
}

Number wall_of(Machine& machine, const Value& moment) {
  const auto* date = moment.as<Date>();
  return date != nullptr ? machine.algebra().multiply(date->day, time::seconds_per_day)
                         : moment.as<Time>()->wall;
}

Number instant_of(Machine& machine, const Value& moment) {
  return moment.is<Date>() ? wall_of(machine, moment) : moment.as<Time>()->instant;
}

Number offset_of(Machine& machine, const Value& moment) {
  return machine.algebra().subtract(wall_of(machine, moment), instant_of(machine, moment));
}

std::int32_t nanoseconds_of(const Value& moment) {
  return moment.is<Date>() ? 0 : moment.as<Time>()->nanoseconds;
}

bool is_date(const Value& value) {
  return value.is<Date>() || (value.is<Time>() && !is_time(value));
}

bool is_time(const Value& value) {
  return value.is<Time>() && value.as<Time>()->kind != Time::Kind::DateTime;
}

TimeZone time_zone_of(Machine& machine, const Time& time) {
  if (time.kind == Time::Kind::Local) {
    return {};
  }
  return {time.kind, machine.algebra().subtract(time.wall, time.instant)};
}

Time& at_instant(Machine& machine, const TimeZone& time_zone, Seconds instant) {
  expect_supported(machine, time_zone, instant.whole);

  ir::Algebra& algebra = machine.algebra();
  const Number seconds = tabulated_if_costly(machine, instant.whole);
  const Number wall = time_zone.kind == Time::Kind::Local
                          ? algebra.to_wall(zone_at(machine, seconds), seconds)
                          : algebra.add(seconds, time_zone.offset);
  return machine.make<Time>(time_zone.kind, wall, seconds, instant.nanoseconds);
}

Time& at_wall(Machine& machine, const TimeZone& time_zone, Seconds wall) {
  expect_supported(machine, time_zone, wall.whole);
  wall.whole = tabulated_if_costly(machine, wall.whole);

  if (time_zone.kind == Time::Kind::Local) {
    return local_time(machine, wall);
  }
  return machine.make<Time>(time_zone.kind, wall.whole,
                            machine.algebra().subtract(wall.whole, time_zone.offset),
                            wall.nanoseconds);
}

Number wall_time(ir::Algebra& algebra, Number day, Number hour, Number minute, Number second) {
  const Number minutes = algebra.add(algebra.multiply(hour, 60), minute);
  const Number seconds = algebra.add(algebra.multiply(minutes, time::seconds_per_minute), second);
  return algebra.add(algebra.multiply(day, time::seconds_per_day), seconds);
}

Seconds seconds_in(Machine& machine, const Value& seconds) {
  if (const auto* duration = seconds.as<Duration>()) {
    return scaled_seconds(machine, duration->seconds, 1);
  }
  if (!numbers::is_number(seconds)) {
    machine.raise("TypeError",
                  "can't convert " + machine.class_of(seconds).name + " into an exact number");
  }
  return scaled_seconds(machine, seconds, 1);
}

Seconds seconds_in_days(Machine& machine, const Value& days) {
  if (!numbers::is_number(days)) {
    machine.raise("TypeError", "expected numeric");
  }
  return scaled_seconds(machine, days, time::seconds_per_day);
}

Value on_day(Machine& machine, const Value& moment, Number day) {
  const Date date = to_date(machine, day);
  if (moment.is<Date>()) {
    return date;
  }

  ir::Algebra& algebra = machine.algebra();
  const Time& time = *moment.as<Time>();
  const Number seconds = algebra.modulo(time.wall, time::seconds_per_day);
  return at_wall(machine, time_zone_of(machine, time),
                 {wall_time(algebra, date.day, 0, 0, seconds), time.nanoseconds});
}

Time& later_by(Machine& machine, const Time& time, Seconds seconds) {
  ir::Algebra& algebra = machine.algebra();
  const TimeZone time_zone = time_zone_of(machine, time);
  const std::int64_t nanoseconds = std::int64_t{time.nanoseconds} + seconds.nanoseconds;

  if (time.kind == Time::Kind::Local) {
    return at_instant(machine, time_zone,
                      carried(algebra, algebra.add(time.instant, seconds.whole), nanoseconds));
  }
  return at_wall(machine, time_zone,
                 carried(algebra, algebra.add(time.wall, seconds.whole), nanoseconds));
}

Value time_between(Machine& machine, const Value& later, const Value& earlier, std::int64_t unit) {
  const Number whole =
      machine.algebra().subtract(instant_of(machine, later), instant_of(machine, earlier));
  const std::int64_t nanoseconds = nanoseconds_of(later) - nanoseconds_of(earlier);

  const Value seconds = machine.send(whole, "+", {Rational{nanoseconds, nanoseconds_per_second}});
  return machine.send(seconds, "/", {unit});
}

Number order_in_time(Machine& machine, const Value& left, const Value& right) {
  ir::Algebra& algebra = machine.algebra();
  const bool are_days = left.is<Date>() && right.is<Date>();
  const Number first = are_days ? day_of(machine, left) : instant_of(machine, left);
  const Number second = are_days ? day_of(machine, right) : instant_of(machine, right);

  // The fractions decide only between equal seconds.
  const int is_later_part = nanoseconds_of(left) > nanoseconds_of(right) ? 1 : 0;
  const int is_earlier_part = nanoseconds_of(left) < nanoseconds_of(right) ? 1 : 0;

  return algebra.subtract(algebra.less(second, algebra.add(first, is_later_part)),
                          algebra.less(first, algebra.add(second, is_earlier_part)));
}

}  // namespace pwc::frontend::pbc::dates
