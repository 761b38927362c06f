// ActiveSupport finds the ends of a moment's day, week, month, quarter and year, and the weekdays
// around it. All of these keep their closed form.

#include <algorithm>
#include <string>

#include <absl/strings/ascii.h>

#include "compiler/frontend/pbc/builtins/time/clock.h"
#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::dates {
namespace {
namespace periods {

constexpr int monday = 1;

// The first argument names a weekday, as `:sunday` does. Weeks start on Monday without it.
int weekday_argument(const Call& call) {
  if (call.size() == 0) {
    return monday;
  }

  const std::string word = call[0].is<Symbol>() ? call.word(0) : "";
  const auto* found = std::ranges::find(day_names, word, [](std::string_view name) {
    return absl::AsciiStrToLower(std::string(name));
  });
  if (found == day_names.end()) {
    call.machine.raise("KeyError", "key not found: " + inspect(call.machine, call[0]));
  }
  return static_cast<int>(found - day_names.begin());
}

// The result is the last such weekday up to `day`.
Number latest(ir::Algebra& algebra, int weekday, Number day) {
  return algebra.subtract(day, algebra.weekday(algebra.subtract(day, weekday)));
}

struct Days {
  Number first;
  Number last;
};

Days week_of(const Call& call, Number day) {
  const Number first = latest(call.machine.algebra(), weekday_argument(call), day);
  return {first, call.machine.algebra().add(first, 6)};
}

Days month_of(const Call& call, Number day) {
  return {call.machine.algebra().month_start(day), call.machine.algebra().month_end(day)};
}

Days quarter_of(const Call& call, Number day) {
  ir::Algebra& algebra = call.machine.algebra();
  const Number months_into = algebra.modulo(algebra.subtract(algebra.month(day), 1), 3);

  const Number first =
      algebra.add_months(algebra.month_start(day), algebra.subtract(0, months_into));
  return {first, algebra.subtract(algebra.add_months(first, 3), 1)};
}

Days year_of(const Call& call, Number day) {
  ir::Algebra& algebra = call.machine.algebra();
  return {algebra.make_day(algebra.year(day), 1, 1), algebra.make_day(algebra.year(day), 12, 31)};
}

// A Date gives a local Time.
Value at_wall_time(const Call& call, Number wall, std::int32_t nanoseconds = 0) {
  const Time* time = call.self.as<Time>();
  return at_wall(call.machine, time != nullptr ? time_zone_of(call.machine, *time) : TimeZone{},
                 {wall, nanoseconds});
}

Value last_instant(const Call& call, Number wall, std::int64_t length) {
  return at_wall_time(call, call.machine.algebra().add(wall, length - 1),
                      nanoseconds_per_second - 1);
}

Value start_of_day(const Call& call, Number day) {
  const Date date = to_date(call.machine, day);
  return call.self.is<Date>() ? date : at_wall_time(call, wall_of(call.machine, date));
}

Value end_of_day(const Call& call, Number day) {
  const Date date = to_date(call.machine, day);
  return call.self.is<Date>()
             ? date
             : last_instant(call, wall_of(call.machine, date), time::seconds_per_day);
}

template <Days (*period)(const Call&, Number)>
Value beginning(Call& call) {
  return start_of_day(call, period(call, day_of(call.machine, call.self)).first);
}

template <Days (*period)(const Call&, Number)>
Value end(Call& call) {
  return end_of_day(call, period(call, day_of(call.machine, call.self)).last);
}

template <Function first, Function last>
Value all(Call& call) {
  const Value start = first(call);
  return call.machine.make<Range>(start, last(call), false);
}

// The clock is set back to the start of its day, hour or minute, which is `length` seconds long.
Number rounded_wall(const Call& call, std::int64_t length) {
  ir::Algebra& algebra = call.machine.algebra();
  return algebra.multiply(algebra.divide(wall_of(call.machine, call.self), length), length);
}

template <std::int64_t length>
Value clock_beginning(Call& call) {
  return at_wall_time(call, rounded_wall(call, length));
}

template <std::int64_t length>
Value clock_end(Call& call) {
  return last_instant(call, rounded_wall(call, length), length);
}

Value noon(Call& call) {
  const Number midnight = rounded_wall(call, time::seconds_per_day);
  return at_wall_time(call, call.machine.algebra().add(midnight, time::seconds_per_day / 2));
}

Value days_to_week_start(Call& call) {
  ir::Algebra& algebra = call.machine.algebra();
  return algebra.weekday(algebra.subtract(day_of(call.machine, call.self), weekday_argument(call)));
}

template <int weeks>
Value day_in_other_week(Call& call) {
  ir::Algebra& algebra = call.machine.algebra();
  const bool keeps_time = call.take_keywords({"same_time"}).front().is_truthy();

  const Number start = latest(algebra, monday, day_of(call.machine, call.self));
  const Number day = algebra.add(start, 7 * weeks + (weekday_argument(call) + 6) % 7);
  return keeps_time ? on_day(call.machine, call.self, day) : start_of_day(call, day);
}

template <int sign>
Value occurring(Call& call) {
  ir::Algebra& algebra = call.machine.algebra();
  const Number day = day_of(call.machine, call.self);
  const int weekday = weekday_argument(call);

  return on_day(call.machine, call.self,
                sign > 0 ? algebra.add(latest(algebra, weekday, day), 7)
                         : latest(algebra, weekday, algebra.subtract(day, 1)));
}

// The day beside the receiver's is moved on past a weekend.
template <int sign>
Value working_day(Call& call) {
  ir::Algebra& algebra = call.machine.algebra();
  const Number beside = algebra.add(day_of(call.machine, call.self), sign);
  const Number number = day_of_week(algebra, beside);

  const Number distance = algebra.subtract(sign > 0 ? 8 : 5, number);
  return on_day(call.machine, call.self,
                algebra.add(beside, algebra.multiply(algebra.less(5, number), distance)));
}

Value is_on_weekend(Call& call) {
  const Number number = day_of_week(call.machine.algebra(), day_of(call.machine, call.self));
  return call.machine.witness().less(5, number) == (call.name == "on_weekend?");
}

Number year_argument(const Call& call, std::size_t index) {
  if (index >= call.size()) {
    call.machine.refuse("without a year, `" + std::string(call.name) + "` would read the clock",
                        "give it the run's year, `Date.parse(_date_).year`, as its last argument");
  }
  return call.number(index);
}

Value days_in_month(Call& call) {
  const std::optional<Number> last =
      civil_day(call.machine, year_argument(call, 1), call.number(0), -1);
  return last ? call.machine.algebra().day_of_month(*last) : Value();
}

Value days_in_year(Call& call) {
  const std::optional<Number> last = civil_day(call.machine, year_argument(call, 0), 12, 31);
  return call.machine.algebra().day_of_year(expect_day(call.machine, last));
}

void add_calendar(MethodTable& methods) {
  constexpr Function midnight = clock_beginning<time::seconds_per_day>;

  methods.add({
      {"beginning_of_day at_beginning_of_day midnight at_midnight", midnight},
      {"middle_of_day at_middle_of_day midday at_midday noon at_noon", noon},
      {"end_of_day at_end_of_day", clock_end<time::seconds_per_day>},
      {"all_day", all<midnight, clock_end<time::seconds_per_day>>},

      {"beginning_of_week at_beginning_of_week", beginning<week_of>, {0, 1}},
      {"end_of_week at_end_of_week", end<week_of>, {0, 1}},
      {"all_week", all<beginning<week_of>, end<week_of>>, {0, 1}},
      {"monday", beginning<week_of>},
      {"sunday", end<week_of>},

      {"beginning_of_month at_beginning_of_month", beginning<month_of>},
      {"end_of_month at_end_of_month", end<month_of>},
      {"all_month", all<beginning<month_of>, end<month_of>>},

      {"beginning_of_quarter at_beginning_of_quarter", beginning<quarter_of>},
      {"end_of_quarter at_end_of_quarter", end<quarter_of>},
      {"all_quarter", all<beginning<quarter_of>, end<quarter_of>>},

      {"beginning_of_year at_beginning_of_year", beginning<year_of>},
      {"end_of_year at_end_of_year", end<year_of>},
      {"all_year", all<beginning<year_of>, end<year_of>>},

      {"days_to_week_start", days_to_week_start, {0, 1}},
      {"next_week", day_in_other_week<1>, {0, 2}},
      {"prev_week last_week", day_in_other_week<-1>, {0, 2}},
      {"next_occurring", occurring<1>, 1},
      {"prev_occurring", occurring<-1>, 1},
      {"next_weekday", working_day<1>},
      {"prev_weekday last_weekday", working_day<-1>},
      {"on_weekend? on_weekday?", is_on_weekend},
  });
}

void add_clock(MethodTable& methods) {
  methods.add({
      {"beginning_of_hour at_beginning_of_hour", clock_beginning<time::seconds_per_hour>},
      {"end_of_hour at_end_of_hour", clock_end<time::seconds_per_hour>},
      {"beginning_of_minute at_beginning_of_minute", clock_beginning<time::seconds_per_minute>},
      {"end_of_minute at_end_of_minute", clock_end<time::seconds_per_minute>},
  });
}

}  // namespace periods
}  // namespace

void add_periods(Library& library) {
  BuiltinClass& time = library.define_class("Time");

  periods::add_calendar(library.define_class("Date").methods);
  periods::add_calendar(time.methods);
  periods::add_clock(library.define_class("DateTime").methods);
  periods::add_clock(time.methods);

  time.class_methods.add({
      {"days_in_month", periods::days_in_month, {1, 2}},
      {"days_in_year", periods::days_in_year, {0, 1}},
  });
}

}  // namespace pwc::frontend::pbc::dates
