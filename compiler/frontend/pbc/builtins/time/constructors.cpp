// These class methods make a Date, a DateTime or a Time from numbers.

#include <string>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/time/fields.h"
#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/builtins/time/zones.h"

namespace pwc::frontend::pbc::dates {
namespace {

// Ruby takes this for a year that is left out.
constexpr std::int64_t default_year = -4712;

Number date_argument(const Call& call, std::size_t index, const char* name, Number otherwise) {
  if (index >= call.size()) {
    return otherwise;
  }
  if (!numbers::is_number(call[index])) {
    call.machine.raise("TypeError", "invalid " + std::string(name) + " (not numeric)");
  }
  return call.number(index);
}

// A notation names a day by the first `size` arguments of a call.
struct Notation {
  std::optional<Number> (*day)(const Call&);
  std::size_t size;
};

std::optional<Number> civil_arguments(const Call& call) {
  const Number day = date_argument(call, 2, "day", 1);
  const Number month = date_argument(call, 1, "month", 1);
  return civil_day(call.machine, date_argument(call, 0, "year", default_year), month, day);
}

std::optional<Number> ordinal_arguments(const Call& call) {
  const Number day = date_argument(call, 1, "yday", 1);
  return ordinal_day(call.machine, date_argument(call, 0, "year", default_year), day);
}

std::optional<Number> commercial_arguments(const Call& call) {
  const Number weekday = date_argument(call, 2, "cwday", 1);
  const Number week = date_argument(call, 1, "cweek", 1);
  return commercial_day(call.machine, date_argument(call, 0, "year", default_year), week, weekday);
}

std::optional<Number> julian_arguments(const Call& call) {
  const Number number = expect_moderate(call.machine, date_argument(call, 0, "jd", 0));
  return to_date(call.machine, call.machine.algebra().subtract(number, epoch_julian_day)).day;
}

constexpr Notation civil{civil_arguments, 3};
constexpr Notation ordinal{ordinal_arguments, 2};
constexpr Notation commercial{commercial_arguments, 3};
constexpr Notation julian{julian_arguments, 1};

// Ruby carries a fraction in the last field into the time of day.
void expect_whole(const Call& call, std::size_t index) {
  Machine& machine = call.machine;

  if (numbers::is_number(call[index]) &&
      !machine.send(call[index], "==", {call.number(index)}).is_truthy()) {
    machine.refuse("pwc takes a fraction only in the seconds of a date", "round it with `floor`");
  }
}

void expect_default_calendar(const Call& call, std::size_t index) {
  if (index < call.size() && call.integer(index) != reform_julian_day) {
    call.machine.refuse("pwc has only the default calendar",
                        "leave the calendar out; a time of day needs `DateTime.new`");
  }
}

template <const Notation& notation>
Value new_date(Call& call) {
  expect_default_calendar(call, notation.size);
  expect_whole(call, notation.size - 1);
  return Date{expect_day(call.machine, notation.day(call))};
}

template <const Notation& notation>
Value is_valid(Call& call) {
  expect_default_calendar(call, notation.size);

  for (std::size_t index = 0; index < notation.size; ++index) {
    if (!numbers::is_number(call[index])) {
      return false;
    }
  }
  return notation.day(call).has_value();
}

Value build_date_time(const Call& call, const Notation& notation) {
  Machine& machine = call.machine;
  const std::size_t clock = notation.size;

  expect_default_calendar(call, clock + 4);
  for (std::size_t index = clock - 1; index < clock + 2; ++index) {
    expect_whole(call, index);
  }

  Fields fields;
  fields.second = date_argument(call, clock + 2, "second", 0);
  fields.minute = date_argument(call, clock + 1, "minute", 0);
  fields.hour = date_argument(call, clock, "hour", 0);

  if (call.size() > clock + 2) {
    const Seconds seconds = seconds_in(machine, call[clock + 2]);
    fields.second = seconds.whole;
    fields.nanoseconds = seconds.nanoseconds;
  }

  const TimeZone time_zone =
      expect_date_time_zone(machine, call.size() > clock + 3 ? call[clock + 3] : 0);
  const Number wall = date_time_wall(machine, expect_day(machine, notation.day(call)), fields);
  return at_wall(machine, time_zone, {wall, fields.nanoseconds});
}

template <const Notation& notation>
Value new_date_time(Call& call) {
  return build_date_time(call, notation);
}

Value is_leap(Call& call) {
  return is_leap_year(call.machine, date_argument(call, 0, "year", 0));
}

// Time also takes its fields as strings.
Number time_argument(const Call& call, std::size_t index, Number otherwise) {
  if (call[index].is<String>()) {
    return expect_number(call.machine, call.machine.send({}, "Integer", {call[index], 10}));
  }
  return call[index].is_nil() && index > 0 ? otherwise : call.number(index);
}

Number month_argument(const Call& call) {
  const auto* name = call[1].as<String>();

  if (name != nullptr && name->text.is_constant()) {
    for (std::size_t index = 0; index < month_names.size(); ++index) {
      if (upper_case(month_names[index].substr(0, abbreviation_size)) ==
          upper_case(*name->text.constant())) {
        return static_cast<std::int64_t>(index) + 1;
      }
    }
  }
  return time_argument(call, 1, 1);
}

Seconds wall_arguments(const Call& call) {
  Fields fields;
  fields.year = time_argument(call, 0, 0);
  fields.month = month_argument(call);
  fields.day = time_argument(call, 2, 1);
  fields.hour = time_argument(call, 3, 0);
  fields.minute = time_argument(call, 4, 0);

  const Seconds seconds = numbers::is_number(call[5]) ? seconds_in(call.machine, call[5])
                                                      : Seconds{time_argument(call, 5, 0)};
  fields.second = seconds.whole;

  return {time_wall(call.machine, fields), seconds.nanoseconds};
}

Value time_of_fields(Call& call, const TimeZone& time_zone) {
  Machine& machine = call.machine;

  if (call.size() > 7) {
    machine.refuse("pwc takes a Time's fields only from the year down",
                   "give the year, month, day, hour, minute and second");
  }

  Seconds wall = wall_arguments(call);
  if (!call[6].is_nil()) {
    const Value nanoseconds = machine.send(call[6], "*", {1000});
    if (!is_within(machine, expect_number(machine, nanoseconds), 0, nanoseconds_per_second - 1)) {
      machine.raise("ArgumentError", "subsecx out of range");
    }
    wall.nanoseconds =
        static_cast<std::int32_t>(machine.witness().pin(expect_number(machine, nanoseconds)));
  }
  return at_wall(machine, time_zone, wall);
}

Value new_local_time(Call& call) {
  return time_of_fields(call, {});
}

Value new_utc_time(Call& call) {
  return time_of_fields(call, {Time::Kind::Utc});
}

Value new_time(Call& call) {
  const Value zone = call.take_keywords({"in"}).front();

  if (call.size() == 0) {
    return call.machine.send(call.self, "now");
  }
  const Seconds wall = wall_arguments(call);
  return at_wall(call.machine, expect_time_zone(call.machine, zone.is_nil() ? call[6] : zone),
                 wall);
}

std::int64_t units_per_second(const Call& call) {
  const std::string unit = call.size() > 2 ? call.word(2) : "usec";

  if (unit == "millisecond") {
    return 1000;
  }
  if (unit == "usec" || unit == "microsecond") {
    return 1'000'000;
  }
  if (unit != "nsec" && unit != "nanosecond") {
    call.machine.raise("ArgumentError", "unexpected unit: " + unit);
  }
  return nanoseconds_per_second;
}

Value time_at(Call& call) {
  Machine& machine = call.machine;
  const Value zone = call.take_keywords({"in"}).front();
  const TimeZone time_zone = expect_time_zone(machine, zone);

  if (is_time(call[0])) {
    const Time& time = *call[0].as<Time>();
    return at_instant(machine, zone.is_nil() ? time_zone_of(machine, time) : time_zone,
                      {time.instant, time.nanoseconds});
  }

  Time& time = at_instant(machine, time_zone, seconds_in(machine, call[0]));
  if (call.size() < 2) {
    return time;
  }

  const Value fraction = machine.send({}, "Rational", {call[1], units_per_second(call)});
  return later_by(machine, time, seconds_in(machine, fraction));
}

}  // namespace

void add_constructors(Library& library) {
  MethodTable& date = library.define_class("Date").class_methods;

  date.add({
      {"new civil", new_date<civil>, {0, 4}},
      {"ordinal", new_date<ordinal>, {0, 3}},
      {"commercial", new_date<commercial>, {0, 4}},
      {"jd", new_date<julian>, {0, 2}},
      {"valid_date? valid_civil?", is_valid<civil>, {3, 4}},
      {"valid_ordinal?", is_valid<ordinal>, {2, 3}},
      {"valid_commercial?", is_valid<commercial>, {3, 4}},
      {"valid_jd?", is_valid<julian>, {1, 2}},
      {"leap? gregorian_leap?", is_leap, 1},
  });
  date.refuse("julian_leap?", "pwc has only the Gregorian calendar: use `leap?`");

  library.define_class("DateTime")
      .class_methods.add({
          {"new civil", new_date_time<civil>, {0, 8}},
          {"ordinal", new_date_time<ordinal>, {0, 7}},
          {"commercial", new_date_time<commercial>, {0, 8}},
          {"jd", new_date_time<julian>, {0, 6}},
      });

  library.define_class("Time").class_methods.add({
      {"new", new_time, {0, 7}},
      {"local mktime", new_local_time, {1, 10}},
      {"utc gm", new_utc_time, {1, 10}},
      {"at", time_at, {1, 4}},
  });
}

}  // namespace pwc::frontend::pbc::dates
