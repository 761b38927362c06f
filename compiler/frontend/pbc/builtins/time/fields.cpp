#include "compiler/frontend/pbc/builtins/time/fields.h"

#include <bit>

#include "compiler/frontend/pbc/builtins/time/zones.h"

namespace pwc::frontend::pbc::dates {
namespace {

bool has_month_or_day(const Fields& fields) {
  return fields.month || fields.day;
}

std::optional<Number> day_in_plain_week(Machine& machine, Number year, Number week,
                                        const Fields& fields) {
  ir::Algebra& algebra = machine.algebra();

  const Number new_year = expect_day(machine, civil_day(machine, year, 1, 1));
  const Number seventh = algebra.add(new_year, 6);
  const Number first_week =
      algebra.subtract(seventh, algebra.weekday(algebra.subtract(seventh, fields.first_weekday)));

  const Number weekday = fields.weekday.value_or(fields.first_weekday);
  const Number into_week = algebra.modulo(algebra.subtract(weekday, fields.first_weekday), 7);
  const Number weeks = algebra.multiply(algebra.subtract(week, 1), 7);
  const Number day = algebra.add(first_week, algebra.add(weeks, into_week));

  return machine.witness().equal(algebra.year(day), year) ? std::optional(day) : std::nullopt;
}

std::optional<Number> named_day(Machine& machine, const Fields& fields) {
  ir::Algebra& algebra = machine.algebra();

  if (fields.year && fields.day_of_year) {
    return ordinal_day(machine, *fields.year, *fields.day_of_year);
  }
  if (fields.year && fields.plain_week && !has_month_or_day(fields)) {
    return day_in_plain_week(machine, *fields.year, *fields.plain_week, fields);
  }
  if (fields.year && ((fields.month && fields.day) || (!fields.week && !fields.weekday))) {
    return civil_day(machine, *fields.year, fields.month.value_or(1), fields.day.value_or(1));
  }

  if (!fields.week_year || fields.year || has_month_or_day(fields)) {
    refuse_incomplete(machine);
  }
  const Number after_monday = algebra.modulo(algebra.subtract(fields.weekday.value_or(1), 1), 7);
  return commercial_day(machine, *fields.week_year, fields.week.value_or(1),
                        algebra.add(after_monday, 1));
}

// A negative field counts back from `period`.
Number clock_reading(Machine& machine, Number field, std::int64_t period, std::int64_t most) {
  if (is_within(machine, field, 0, most)) {
    return field;
  }
  if (!is_within(machine, field, -period, -1)) {
    raise_invalid_date(machine);
  }
  return machine.algebra().add(field, period);
}

void expect_field(Machine& machine, const char* name, Number field, std::int64_t least,
                  std::int64_t most) {
  if (is_within(machine, field, least, most)) {
    return;
  }

  // Ruby names the field only if the value fits the bits in which it keeps that field.
  const auto storable = static_cast<std::int64_t>(std::bit_ceil(std::uint64_t{1} + most) - 1);
  const std::string subject = is_within(machine, field, 0, storable) ? name : "argument";
  machine.raise("ArgumentError", subject + " out of range");
}

// Ruby prefers the local zone when that has the offset.
Time& in_written_zone(Machine& machine, const std::string& zone, std::int64_t offset,
                      Seconds instant) {
  if (offset == 0 && (zone == "Z" || zone == "UTC" || zone.starts_with('-'))) {
    return at_instant(machine, {Time::Kind::Utc}, instant);
  }

  Time& local = at_instant(machine, {}, instant);
  if (machine.witness().equal(offset_of(machine, local), offset)) {
    return local;
  }
  return at_instant(machine, expect_time_zone(machine, offset), instant);
}

// Time knows one more name than the common ones: the local zone's. It ignores any other.
void expect_own_zone(Machine& machine, Time& time, const std::string& zone) {
  if (machine.witness().pin(zone_name(machine, time).as<String>()->text) != zone) {
    machine.refuse("`" + zone + "` is not the project's zone, and Ruby's Time would ignore it",
                   "write an offset, such as \"+09:00\"");
  }
}

}  // namespace

Date make_date(Machine& machine, const Fields& fields) {
  if (fields.instant) {
    return {day_of(machine, make_date_time(machine, fields))};
  }
  return {expect_day(machine, named_day(machine, fields))};
}

Time& make_date_time(Machine& machine, const Fields& fields) {
  const TimeZone time_zone{Time::Kind::DateTime,
                           fields.zone.empty() ? 0 : date_offset(machine, fields.zone)};
  if (fields.instant) {
    return at_instant(machine, time_zone, {*fields.instant, fields.nanoseconds});
  }

  // A leap second is read as the second before it.
  Fields clock = fields;
  clock.second = machine.algebra().minimum(fields.second, 59);

  const Number wall = date_time_wall(machine, make_date(machine, fields).day, clock);
  return at_wall(machine, time_zone, {wall, fields.nanoseconds});
}

Time& make_time(Machine& machine, const Fields& fields) {
  const std::optional<std::int64_t> offset = common_offset(fields.zone);
  const Number seconds = fields.instant ? *fields.instant : time_wall(machine, fields);

  if (offset) {
    const Number instant = machine.algebra().subtract(seconds, fields.instant ? 0 : *offset);
    return in_written_zone(machine, fields.zone, *offset, {instant, fields.nanoseconds});
  }

  Time& time = fields.instant ? at_instant(machine, {}, {seconds, fields.nanoseconds})
                              : at_wall(machine, {}, {seconds, fields.nanoseconds});
  if (!fields.zone.empty()) {
    expect_own_zone(machine, time, fields.zone);
  }
  return time;
}

Number date_time_wall(Machine& machine, Number day, const Fields& fields) {
  const Number hour = clock_reading(machine, fields.hour, 24, 24);
  const Number minute = clock_reading(machine, fields.minute, 60, 59);
  const Number second = clock_reading(machine, fields.second, 60, 59);

  ir::Algebra& algebra = machine.algebra();
  if (!is_within(machine, wall_time(algebra, 0, hour, minute, second), 0, time::seconds_per_day)) {
    raise_invalid_date(machine);
  }
  return wall_time(algebra, day, hour, minute, second);
}

Number time_wall(Machine& machine, const Fields& fields) {
  ir::Algebra& algebra = machine.algebra();
  Number day;

  if (fields.year && !fields.day_of_year &&
      ((fields.month && fields.day) || (!fields.week && !fields.plain_week))) {
    expect_field(machine, "mon", fields.month.value_or(1), 1, 12);
    expect_field(machine, "mday", fields.day.value_or(1), 1, 31);
    if (!is_within(machine, *fields.year, 1, last_year)) {
      refuse_distant(machine);
    }
    day = algebra.make_day(*fields.year, fields.month.value_or(1), fields.day.value_or(1));
  } else {
    day = make_date(machine, fields).day;
  }

  expect_field(machine, "hour", fields.hour, 0, 24);
  expect_field(machine, "min", fields.minute, 0, 59);
  expect_field(machine, "sec", fields.second, 0, 60);

  if (!is_within(machine, fields.hour, 0, 23)) {
    if (!is_within(machine, fields.minute, 0, 0)) {
      machine.raise("ArgumentError", "min out of range");
    }
    if (!is_within(machine, fields.second, 0, 0)) {
      machine.raise("ArgumentError", "sec out of range");
    }
  }
  return wall_time(algebra, day, fields.hour, fields.minute, fields.second);
}

void refuse_incomplete(Machine& machine) {
  machine.refuse("this is only part of a date, and Ruby would take the rest from the clock",
                 "give the whole date, as in \"#{_date_} 04:30\"");
}

}  // namespace pwc::frontend::pbc::dates
