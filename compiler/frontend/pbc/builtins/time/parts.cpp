// These methods give the fields of a Date, a DateTime or a Time, and convert between the three.

#include <algorithm>
#include <string>

#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/builtins/time/strftime.h"
#include "compiler/frontend/pbc/builtins/time/zones.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::dates {
namespace {

template <Number (ir::Algebra::*field)(Number)>
Value day_part(Call& call) {
  return (call.machine.algebra().*field)(day_of(call.machine, call.self));
}

template <Number (*field)(ir::Algebra&, Number)>
Value week_part(Call& call) {
  return field(call.machine.algebra(), day_of(call.machine, call.self));
}

template <Number (ir::Algebra::*field)(Number)>
Value clock_part(Call& call) {
  return (call.machine.algebra().*field)(wall_of(call.machine, call.self));
}

// The days are counted from the Julian day number `origin`.
template <std::int64_t origin>
Value day_number(Call& call) {
  return call.machine.algebra().add(day_of(call.machine, call.self), epoch_julian_day - origin);
}

// The call's name says which weekday is meant.
Value is_weekday(Call& call) {
  const std::string wanted = upper_case(call.name.substr(0, call.name.size() - 1));
  const auto index = std::ranges::find(day_names, wanted, upper_case) - day_names.begin();

  const Number weekday = call.machine.algebra().weekday(day_of(call.machine, call.self));
  return call.machine.witness().equal(weekday, index);
}

Value is_in_leap_year(Call& call) {
  return is_leap_year(call.machine, call.machine.algebra().year(day_of(call.machine, call.self)));
}

Value modified_astronomical_day(Call& call) {
  constexpr time::Day origin = 2'400'001 - epoch_julian_day;
  return time_between(call.machine, call.self, Date{origin}, time::seconds_per_day);
}

Value astronomical_day(Call& call) {
  return call.machine.send(modified_astronomical_day(call), "+", {Rational{4'800'001, 2}});
}

Value second_fraction(Call& call) {
  return call.machine.send(nanoseconds_of(call.self), "quo", {nanoseconds_per_second});
}

Value day_fraction(Call& call) {
  Machine& machine = call.machine;
  if (call.self.is<Date>()) {
    return 0;
  }

  const Number whole = machine.algebra().modulo(wall_of(machine, call.self), time::seconds_per_day);
  const Value seconds = machine.send(whole, "+", {second_fraction(call)});
  return machine.send(seconds, "/", {time::seconds_per_day});
}

Value offset_in_days(Call& call) {
  return call.machine.send(offset_of(call.machine, call.self), "quo", {time::seconds_per_day});
}

Value offset_in_seconds(Call& call) {
  return offset_of(call.machine, call.self);
}

Value offset_text(Call& call) {
  return call.machine.string(format_moment(call.machine, call.self, "%:z"));
}

Value epoch_seconds(Call& call) {
  return call.receiver<Time>().instant;
}

Value epoch_ratio(Call& call) {
  return time_between(call.machine, call.self, Date{0}, 1);
}

Value epoch_real(Call& call) {
  return call.machine.send(epoch_ratio(call), "to_f");
}

Value microseconds(Call& call) {
  return nanoseconds_of(call.self) / 1000;
}

Value nanoseconds(Call& call) {
  return nanoseconds_of(call.self);
}

Value subsecond(Call& call) {
  return nanoseconds_of(call.self) == 0 ? 0 : second_fraction(call);
}

Value part_list(Call& call) {
  std::vector<Value> parts;
  for (const std::string_view name :
       {"sec", "min", "hour", "day", "month", "year", "wday", "yday", "isdst", "zone"}) {
    parts.push_back(call.machine.send(call.self, name));
  }
  return call.machine.array(std::move(parts));
}

Value convert_to_date(Call& call) {
  return to_date(call.machine, day_of(call.machine, call.self));
}

Seconds wall_seconds(const Call& call) {
  return {wall_of(call.machine, call.self), nanoseconds_of(call.self)};
}

Value convert_to_date_time(Call& call) {
  const TimeZone time_zone{Time::Kind::DateTime, offset_of(call.machine, call.self)};
  return at_wall(call.machine, time_zone, wall_seconds(call));
}

Value convert_to_time(Call& call) {
  if (is_time(call.self)) {
    return call.self;
  }

  const TimeZone fixed{Time::Kind::FixedOffset, offset_of(call.machine, call.self)};
  return at_wall(call.machine, fixed, wall_seconds(call));
}

// With ActiveSupport, a Date's midnight may be that of UTC.
Value convert_date_to_time(Call& call) {
  const std::string zone = call.size() > 0 ? call.word(0) : "local";
  if (zone != "local" && zone != "utc") {
    call.machine.raise("ArgumentError",
                       "Expected :local or :utc, got " + inspect(call.machine, call[0]) + ".");
  }
  return at_wall(call.machine, {zone == "utc" ? Time::Kind::Utc : Time::Kind::Local},
                 wall_seconds(call));
}

}  // namespace

void add_parts(Library& library) {
  using ir::Algebra;

  MethodTable& date = library.define_class("Date").methods;
  MethodTable& date_time = library.define_class("DateTime").methods;
  MethodTable& time = library.define_class("Time").methods;

  for (MethodTable* methods : {&date, &time}) {
    methods->add({
        {"year", day_part<&Algebra::year>},
        {"month mon", day_part<&Algebra::month>},
        {"day mday", day_part<&Algebra::day_of_month>},
        {"yday", day_part<&Algebra::day_of_year>},
        {"wday", day_part<&Algebra::weekday>},
        {"sunday? monday? tuesday? wednesday? thursday? friday? saturday?", is_weekday},
        {"to_date", convert_to_date},
        {"to_datetime", convert_to_date_time},
    });
  }

  date.add({
      {"to_time", convert_date_to_time, {0, 1}},
      {"cwyear", week_part<week_year>},
      {"cweek", week_part<week_of_year>},
      {"cwday", week_part<day_of_week>},
      {"leap?", is_in_leap_year},
      {"jd", day_number<0>},
      {"mjd", day_number<2'400'001>},
      {"ld", day_number<reform_julian_day - 1>},
      {"ajd", astronomical_day},
      {"amjd", modified_astronomical_day},
      {"day_fraction", day_fraction},
  });

  date_time.add({
      {"hour", clock_part<&Algebra::hour>},
      {"min minute", clock_part<&Algebra::minute>},
      {"sec second", clock_part<&Algebra::second>},
      {"sec_fraction second_fraction", second_fraction},
      {"offset", offset_in_days},
      {"zone", offset_text},
      {"to_time", convert_to_time},
      {"to_i", epoch_seconds},
  });

  time.add({
      {"hour", clock_part<&Algebra::hour>},
      {"min", clock_part<&Algebra::minute>},
      {"sec", clock_part<&Algebra::second>},
      {"usec tv_usec", microseconds},
      {"nsec tv_nsec", nanoseconds},
      {"subsec", subsecond},
      {"utc_offset gmt_offset gmtoff", offset_in_seconds},
      {"to_i tv_sec", epoch_seconds},
      {"to_r", epoch_ratio},
      {"to_f", epoch_real},
      {"to_a", part_list},
      {"to_time", convert_to_time},
  });
}

}  // namespace pwc::frontend::pbc::dates
