// Patriot's date functions take and give strings, which they split at dashes and read with `to_i`,
// so "2015-4-1" and "2015-04-01 04:30" are both dates.

#include <string>

#include "compiler/frontend/pbc/builtins/time/clock.h"
#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/builtins/time/strftime.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::dates {
namespace {

using Triple = std::array<Number, 3>;

// A missing part is 0.
Triple split_numbers(Machine& machine, const Value& text, const char* separator) {
  Array& parts = expect_array(machine, machine.send(text, "split", {machine.string(separator)}));

  Triple numbers;
  for (std::size_t index = 0; index < std::min(numbers.size(), parts.items(machine).size());
       ++index) {
    numbers[index] = expect_number(machine, machine.send(parts.items(machine)[index], "to_i"));
  }
  return numbers;
}

// Nearly every call is given a plain date, which is found without splitting anything.
std::optional<Number> plain_date(Machine& machine, const Value& date) {
  const auto* string = date.as<String>();
  const std::optional<Number> day =
      string != nullptr ? as_date(machine.witness(), string->text) : std::nullopt;
  return day ? std::optional(to_date(machine, *day).day) : std::nullopt;
}

Number read_day(Machine& machine, const Value& date) {
  if (const std::optional<Number> day = plain_date(machine, date)) {
    return *day;
  }

  const auto [year, month, day] = split_numbers(machine, date, "-");
  return expect_day(machine, civil_day(machine, year, month, day));
}

// The day of the month is not looked at.
std::optional<Number> read_month_start(Machine& machine, const Value& date) {
  if (const std::optional<Number> day = plain_date(machine, date)) {
    return machine.algebra().month_start(*day);
  }

  const Triple fields = split_numbers(machine, date, "-");
  return civil_day(machine, fields[0], fields[1], 1);
}

Number read_years_on(Machine& machine, const Value& date, const Value& years, int sign) {
  const Value shift = machine.send(0, sign < 0 ? "-" : "+", {years});
  const Number count = expect_moderate(machine, expect_number(machine, shift));
  const Number months = machine.algebra().multiply(count, 12);

  if (const std::optional<Number> day = plain_date(machine, date)) {
    return plus_months(machine, *day, months);
  }

  const auto [year, month, day] = split_numbers(machine, date, "-");
  if (const std::optional<Number> written = civil_day(machine, year, month, day)) {
    return plus_months(machine, *written, months);
  }

  // Only the result has to exist, as for "2015-02-29" and one year.
  return expect_day(machine, civil_day(machine, machine.algebra().add(year, count), month, day));
}

Value date_string(Machine& machine, Number day) {
  return machine.string(machine.texts().date(day));
}

Value month_string(Machine& machine, Number day) {
  return machine.string(format_moment(machine, Date{day}, "%Y-%m"));
}

Value date_strings(Machine& machine, Number first, Number last) {
  return spans::count(machine, first, last, 1,
                      [&](Number day) { return date_string(machine, day); });
}

Value date_add(Call& call) {
  Machine& machine = call.machine;
  return date_string(machine, plus_days(machine, read_day(machine, call[0]), call[1]));
}

Value date_sub(Call& call) {
  Machine& machine = call.machine;
  return date_string(machine, plus_days(machine, read_day(machine, call[0]), call[1], -1));
}

template <int sign>
Value shift_year(Call& call) {
  return date_string(call.machine, read_years_on(call.machine, call[0], call[1], sign));
}

template <int sign>
Value shift_month(Call& call) {
  Machine& machine = call.machine;

  const Number first = read_day(machine, machine.string(to_text(machine, call[0]) + "-01"));
  return month_string(machine, plus_months(machine, first, call[1], sign));
}

Value to_month(Call& call) {
  return month_string(call.machine, read_day(call.machine, call[0]));
}

Value to_start_of_month(Call& call) {
  Machine& machine = call.machine;
  return date_string(machine, expect_day(machine, read_month_start(machine, call[0])));
}

Value to_end_of_month(Call& call) {
  Machine& machine = call.machine;

  const Number first = expect_day(machine, read_month_start(machine, call[0]));
  return date_string(machine, machine.algebra().month_end(first));
}

Value to_end_of_last_month(Call& call) {
  Machine& machine = call.machine;

  const Number first = machine.algebra().month_start(read_day(machine, call[0]));
  return date_string(machine, plus_days(machine, first, -1));
}

Value days_of_week(Call& call) {
  return call.machine.algebra().weekday(read_day(call.machine, call[0]));
}

Value days_of_month(Call& call) {
  Machine& machine = call.machine;

  const std::optional<Number> first = read_month_start(machine, call[0]);
  return first ? date_strings(machine, *first, machine.algebra().month_end(*first))
               : machine.array();
}

Value days_of_month_until(Call& call) {
  Machine& machine = call.machine;
  ir::Algebra& algebra = machine.algebra();

  if (const std::optional<Number> day = plain_date(machine, call[0])) {
    return date_strings(machine, algebra.month_start(*day), *day);
  }

  const auto [year, month, day] = split_numbers(machine, call[0], "-");
  const std::optional<Number> first = civil_day(machine, year, month, 1);
  if (!first) {
    return machine.array();
  }

  const Number last = algebra.make_day(year, month, expect_moderate(machine, day));
  return date_strings(machine, *first, algebra.minimum(last, algebra.month_end(*first)));
}

Value to_date_obj(Call& call) {
  return Date{read_day(call.machine, call[0])};
}

Value hours(Call& call) {
  std::vector<Value> list;
  list.reserve(24);

  for (int hour = 0; hour < 24; ++hour) {
    list.emplace_back(call.machine.string(call.machine.texts().digits(hour, 2)));
  }
  return call.machine.array(std::move(list));
}

// Patriot evaluates these arguments of `date_format` as the inside of a string literal.
Value evaluated(const Call& call, std::size_t index) {
  Machine& machine = call.machine;
  String& string = call[index].is<String>() ? *call[index].as<String>()
                                            : machine.string(to_text(machine, call[index]));

  if (string.text.literals().find("#{") != std::string::npos) {
    return machine.send(call.self, "eval_attr", {string});
  }
  if (string.text.literals().find_first_of("\"\\#") != std::string::npos) {
    machine.refuse("`date_format` would read this date or time as Ruby code",
                   "take out its quotes and backslashes, and write `#{@name}` for `#@name`");
  }
  return string;
}

Number shift_in(const Call& call, const char* unit) {
  Machine& machine = call.machine;

  const std::optional<Value> shift =
      call.size() > 3 ? call.hash(3).find(machine, machine.symbol(unit)) : std::nullopt;
  const Value count = shift ? machine.send(0, "+", {*shift}) : 0;

  if (!count.is<Integer>()) {
    machine.refuse("pwc's `date_format` shifts only by Integers", "use a smaller unit, or `to_i`");
  }
  return expect_moderate(machine, *count.as<Integer>());
}

Value date_format(Call& call) {
  Machine& machine = call.machine;
  ir::Algebra& algebra = machine.algebra();

  const Value date = evaluated(call, 0);
  const Triple clock = split_numbers(machine, evaluated(call, 1), ":");
  const auto shifted = [&](Number field, const char* unit) {
    return algebra.add(expect_moderate(machine, field), shift_in(call, unit));
  };

  Number day = read_years_on(machine, date, shift_in(call, "year"), 1);
  day = plus_months(machine, day, shift_in(call, "month"));
  day = shifted(day, "day");

  const Number hour = shifted(clock[0], "hour");
  const Number minute = shifted(clock[1], "min");
  const Number wall = wall_time(algebra, day, hour, minute, shifted(clock[2], "sec"));

  Time& moment = at_wall(machine, {Time::Kind::DateTime}, {wall});
  return machine.string(format_moment(machine, moment, call.text(2)));
}

Value validate_and_parse_dates(Call& call) {
  Machine& machine = call.machine;
  Array& parts = expect_array(machine, machine.send(call[0], "split", {machine.string(",")}));
  const Value pattern = machine.send(machine.builtin_class("Regexp"), "new",
                                     {machine.string("^[0-9]{4}-[0-9]{2}-[0-9]{2}$")});

  std::vector<Number> days;
  for (const Value& part : std::vector(parts.items(machine))) {
    if (!plain_date(machine, part) && !machine.send(pattern, "match?", {part}).is_truthy()) {
      machine.raise("ArgumentError",
                    "ERROR: invalid date " + to_text(machine, part) + " in " + call.text(0));
    }
    days.push_back(read_day(machine, part));
  }

  if (days.empty() || days.size() > 2) {
    machine.raise("ArgumentError", "ERROR: invalid date " + call.text(0));
  }
  return days.size() == 1 ? machine.array({call[0]}) : date_strings(machine, days[0], days[1]);
}

}  // namespace

void add_date_util(Library& library) {
  library.define_module("DateUtil")
      .methods.add({
          {"date_format", date_format, {3, 4}},
          {"date_add", date_add, 2},
          {"date_sub", date_sub, 2},
          {"date_add_year", shift_year<1>, 2},
          {"date_sub_year", shift_year<-1>, 2},
          {"month_add", shift_month<1>, 2},
          {"month_sub", shift_month<-1>, 2},
          {"to_month date_to_month", to_month, 1},
          {"to_start_of_month", to_start_of_month, 1},
          {"to_end_of_month", to_end_of_month, 1},
          {"to_end_of_last_month", to_end_of_last_month, 1},
          {"days_of_week", days_of_week, 1},
          {"days_of_month", days_of_month, 1},
          {"days_of_month_until", days_of_month_until, 1},
          {"to_date_obj", to_date_obj, 1},
          {"hours", hours},
          {"validate_and_parse_dates", validate_and_parse_dates, 1},
      });
}

}  // namespace pwc::frontend::pbc::dates
