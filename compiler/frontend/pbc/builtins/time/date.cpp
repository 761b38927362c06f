// Date and DateTime share this arithmetic, so a receiver may be either.

#include <span>
#include <string>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/builtins/time/shifts.h"
#include "compiler/frontend/pbc/builtins/time/zones.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/progression.h"

namespace pwc::frontend::pbc::dates {
namespace {

Value moved_by_days(const Call& call, const Value& days, int sign) {
  Machine& machine = call.machine;

  if (const auto* duration = days.as<Duration>()) {
    return moved_by_duration(machine, call.self, *duration, sign);
  }
  if (const auto* date = call.self.as<Date>()) {
    return Date{plus_days(machine, date->day, days, sign)};
  }

  const Value amount = sign < 0 && numbers::is_number(days) ? machine.send(days, "-@") : days;
  return later_by(machine, call.receiver<Time>(), seconds_in_days(machine, amount));
}

Value moved_by_months(const Call& call, const Value& months, int sign) {
  Machine& machine = call.machine;
  return on_day(machine, call.self, plus_months(machine, day_of(machine, call.self), months, sign));
}

Value count_argument(const Call& call) {
  return call.size() > 0 ? call[0] : 1;
}

template <int sign>
Value days_on(Call& call) {
  return moved_by_days(call, count_argument(call), sign);
}

template <int sign>
Value months_on(Call& call) {
  return moved_by_months(call, count_argument(call), sign);
}

template <int sign>
Value years_on(Call& call) {
  return moved_by_months(call, call.machine.send(count_argument(call), "*", {12}), sign);
}

Value date_minus(Call& call) {
  if (call.self.is<Date>() && call[0].is<Date>()) {
    return Rational{
        call.machine.algebra().subtract(call.receiver<Date>().day, call[0].as<Date>()->day)};
  }
  if (is_date(call[0])) {
    return time_between(call.machine, call.self, call[0], time::seconds_per_day);
  }
  return moved_by_days(call, call[0], -1);
}

// As with ActiveSupport, a Time can be put in order with a Date. As in Ruby, it never equals one.
Value date_order(Call& call) {
  if (call[0].is<Date>() || call[0].is<Time>()) {
    return order_in_time(call.machine, call.self, call[0]);
  }
  if (numbers::is_number(call[0])) {
    return call.machine.send(call.machine.send(call.self, "ajd"), "<=>", {call[0]});
  }
  return {};
}

Value date_equals(Call& call) {
  const Value order = is_time(call[0]) ? Value() : date_order(call);
  return !order.is_nil() && call.machine.witness().equal(expect_number(call.machine, order), 0);
}

Value is_same_date(Call& call) {
  return is_date(call[0]) && date_equals(call).is_truthy();
}

Value is_same_day(Call& call) {
  Machine& machine = call.machine;

  if (is_date(call[0])) {
    return machine.witness().equal(day_of(machine, call.self), day_of(machine, call[0]));
  }
  return numbers::is_number(call[0]) ? is_equal(machine, machine.send(call.self, "jd"), call[0])
                                     : Value();
}

Value walk(Call& call, const Value& step) {
  Machine& machine = call.machine;
  const Value limit = call[0];

  if (call.self.is<Date>() && limit.is<Date>() && step.is<Integer>()) {
    const std::int64_t days = machine.witness().pin(expect_moderate(machine, *step.as<Integer>()));
    if (days != 0) {
      spans::walk(call.machine, {call.receiver<Date>().day, limit.as<Date>()->day, days, true},
                  *call.block);
      return call.self;
    }
  }

  const Value first = call.self;
  const bool is_rising = is_greater(machine, step, 0);
  const bool is_falling = is_less(machine, step, 0);

  while (!(is_rising && is_greater(machine, call.self, limit)) &&
         !(is_falling && is_less(machine, call.self, limit))) {
    machine.spend(1);
    call.yield({call.self});
    call.self = moved_by_days(call, step, 1);
  }
  return first;
}

Value date_step(Call& call) {
  return walk(call, call.size() > 1 ? call[1] : 1);
}

Value date_upto(Call& call) {
  return walk(call, 1);
}

Value date_downto(Call& call) {
  return walk(call, -1);
}

Value same_date(Call& call) {
  return call.self;
}

Value is_gregorian(Call& /*call*/) {
  return true;
}

Value never_so(Call& /*call*/) {
  return false;
}

Value reform_day(Call& /*call*/) {
  return Float::of(reform_julian_day);
}

Value with_offset(Call& call) {
  const Time& time = call.receiver<Time>();
  const TimeZone time_zone = expect_date_time_zone(call.machine, call.size() > 0 ? call[0] : 0);
  return at_instant(call.machine, time_zone, {time.instant, time.nanoseconds});
}

// The months are counted from 1, so their list starts with nil.
Value name_list(Machine& machine, std::span<const std::string_view> names, std::size_t size) {
  Array& list = machine.array(std::vector<Value>(names.size() == month_names.size() ? 1 : 0));

  for (const std::string_view name : names) {
    String& string = machine.string(std::string(name.substr(0, size)));
    string.is_frozen = true;
    list.push_back(string);
  }

  list.is_frozen = true;
  return list;
}

void add_date_constants(BuiltinClass& date) {
  const auto names = [](std::span<const std::string_view> list, std::size_t size) {
    return [list, size](Machine& machine) { return name_list(machine, list, size); };
  };

  date.constants["MONTHNAMES"] = names(month_names, std::string_view::npos);
  date.constants["ABBR_MONTHNAMES"] = names(month_names, abbreviation_size);
  date.constants["DAYNAMES"] = names(day_names, std::string_view::npos);
  date.constants["ABBR_DAYNAMES"] = names(day_names, abbreviation_size);
  date.constants["ITALY"] = [](Machine&) { return reform_julian_day; };

  for (const std::string_view name : {"ENGLAND", "JULIAN", "GREGORIAN"}) {
    date.constants[name] = [](Machine& machine) -> Value {
      machine.refuse("pwc has only the default calendar", "leave the calendar out");
    };
  }
}

}  // namespace

void add_date(Library& library) {
  BuiltinClass& date = library.define_class("Date");

  date.methods.add({
      {"+", days_on<1>, 1},
      {"-", date_minus, 1},
      {">>", months_on<1>, 1},
      {"<<", months_on<-1>, 1},
      {"succ next", days_on<1>},
      {"next_day", days_on<1>, {0, 1}},
      {"prev_day", days_on<-1>, {0, 1}},
      {"next_month", months_on<1>, {0, 1}},
      {"prev_month", months_on<-1>, {0, 1}},
      {"next_year", years_on<1>, {0, 1}},
      {"prev_year", years_on<-1>, {0, 1}},
      {"<=>", date_order, 1},
      {"==", date_equals, 1},
      {"eql?", is_same_date, 1},
      {"===", is_same_day, 1},
      {"step", date_step, {1, 2}, Trait::Iterates},
      {"upto", date_upto, 1, Trait::Iterates},
      {"downto", date_downto, 1, Trait::Iterates},
      {"dup clone italy", same_date},
      {"gregorian?", is_gregorian},
      {"julian? infinite?", never_so},
      {"start", reform_day},
  });
  date.methods.refuse("england gregorian julian new_start", "pwc has only the default calendar");
  date.methods.refuse("marshal_dump marshal_load", "use `to_s` and `Date.parse`");
  add_date_constants(date);

  library.define_class("DateTime").methods.add({{"new_offset", with_offset, {0, 1}}});
}

}  // namespace pwc::frontend::pbc::dates
