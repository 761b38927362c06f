#include "compiler/frontend/pbc/builtins/time/shifts.h"

#include <optional>
#include <string>

#include "compiler/frontend/pbc/builtins/time/clock.h"
#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::dates {
namespace {

Value count_times(Machine& machine, const Value& count, std::int64_t factor) {
  return count.is_nil() ? 0 : machine.send(count, "*", {factor});
}

// What `count` has beyond a whole number goes to the next smaller unit.
void carry_fraction(Machine& machine, Value& count, Value& smaller, std::int64_t factor) {
  if (count.is_nil() || count.is<Integer>()) {
    return;
  }

  const Value fraction = count_times(machine, machine.send(count, "%", {1}), factor);
  smaller = machine.send(count_times(machine, smaller, 1), "+", {fraction});
  count = machine.send(count, "floor");
}

// A Date stands for its local midnight.
Value seconds_later(Machine& machine, const Value& moment, const Value& seconds) {
  const Value start = moment.is<Date>() ? machine.send(moment, "to_time") : moment;

  // A DateTime takes a duration for its seconds here, even one of months.
  if (!is_time(start)) {
    return later_by(machine, *start.as<Time>(), seconds_in(machine, seconds));
  }
  return machine.send(start, "+", {seconds});
}

Value option_of(const Call& call, std::string_view name, const Value& otherwise = {}) {
  Machine& machine = call.machine;
  return call.hash(0).find(machine, machine.symbol(std::string(name))).value_or(otherwise);
}

Value advance(Call& call) {
  Shift shift;
  for (const ShiftUnit& unit : shift_units) {
    shift.*unit.count = option_of(call, unit.name);
  }
  return advanced(call.machine, call.self, shift);
}

// The argument, if there is one, says how many times to move by `factor` of the unit.
template <Value Shift::*unit, int factor>
Value advance_by(Call& call) {
  Shift shift;
  shift.*unit = call.size() > 0 ? call.machine.send(call[0], "*", {factor}) : factor;
  return advanced(call.machine, call.self, shift);
}

template <int sign>
Value since(Call& call) {
  return seconds_later(call.machine, call.self, call.machine.send(call[0], "*", {sign}));
}

// The result is in seconds. `is_reset` says that a coarser field is being set.
Value changed_fraction(const Call& call, bool is_reset) {
  Machine& machine = call.machine;
  const Value microseconds = option_of(call, "usec");
  Value nanoseconds = option_of(call, "nsec");

  if (!nanoseconds.is_nil() && !microseconds.is_nil()) {
    machine.raise("ArgumentError", "Can't change both :nsec and :usec at the same time: " +
                                       inspect(machine, call[0]));
  }
  if (!microseconds.is_nil()) {
    nanoseconds = count_times(machine, microseconds, 1000);
  } else if (nanoseconds.is_nil()) {
    nanoseconds = is_reset ? 0 : nanoseconds_of(call.self);
  }

  const std::int64_t count = machine.witness().pin(expect_number(machine, nanoseconds));
  if (count >= nanoseconds_per_second) {
    machine.raise("ArgumentError", "argument out of range");
  }
  return count == 0 ? 0 : machine.send(count, "quo", {nanoseconds_per_second});
}

// Setting one field of the clock resets all the finer ones.
void add_changed_clock(const Call& call, std::vector<Value>& fields) {
  Machine& machine = call.machine;
  bool is_reset = false;

  for (const std::string_view name : {"hour", "min", "sec"}) {
    fields.push_back(option_of(call, name, is_reset ? 0 : machine.send(call.self, name)));
    is_reset = is_reset || option_of(call, name).is_truthy();
  }
  fields.back() = machine.send(fields.back(), "+", {changed_fraction(call, is_reset)});
}

Value change(Call& call) {
  Machine& machine = call.machine;
  Class& type = machine.class_of(call.self);

  std::vector<Value> fields;
  for (const std::string_view name : {"year", "month", "day"}) {
    fields.push_back(option_of(call, name, machine.send(call.self, name)));
  }
  if (call.self.is<Date>()) {
    return machine.send(type, "new", fields);
  }
  add_changed_clock(call, fields);

  const Time::Kind kind = call.receiver<Time>().kind;
  const Value offset = option_of(call, "offset");
  if (offset.is_nil() && (kind == Time::Kind::Utc || kind == Time::Kind::Local)) {
    return machine.send(type, kind == Time::Kind::Utc ? "utc" : "local", fields);
  }

  const std::string_view own_offset = is_time(call.self) ? "utc_offset" : "offset";
  fields.push_back(offset.is_nil() ? machine.send(call.self, own_offset) : offset);
  return machine.send(type, "new", fields);
}

Value is_before_or_after(Call& call) {
  return call.machine.send(call.self, call.name == "before?" ? "<" : ">", {call[0]});
}

}  // namespace

Value advanced(Machine& machine, const Value& moment, Shift shift) {
  if (!moment.is<Date>()) {
    carry_fraction(machine, shift.weeks, shift.days, 7);
    carry_fraction(machine, shift.days, shift.hours, 24);
  }

  // Each step clamps the day to its month, so years and months cannot be added up first.
  Number day = day_of(machine, moment);
  day = plus_months(machine, day, count_times(machine, shift.years, 12));
  day = plus_months(machine, day, count_times(machine, shift.months, 1));
  day = plus_days(machine, day, count_times(machine, shift.weeks, 7));
  day = plus_days(machine, day, count_times(machine, shift.days, 1));

  const Value moved = on_day(machine, moment, day);
  if (moment.is<Date>()) {
    return moved;
  }

  Value seconds = count_times(machine, shift.seconds, 1);
  seconds = machine.send(seconds, "+", {count_times(machine, shift.minutes, 60)});
  seconds = machine.send(seconds, "+", {count_times(machine, shift.hours, 3600)});

  const bool stays = seconds.is<Integer>() && *seconds.as<Integer>() == Number(0);
  return stays ? moved : seconds_later(machine, moved, seconds);
}

Value moved_by_duration(Machine& machine, Value moment, const Duration& duration, int sign) {
  if (!moment.is<Date>() && !moment.is<Time>()) {
    machine.raise("ArgumentError", "expected a time or date, got " + inspect(machine, moment));
  }
  if (duration.parts.empty()) {
    return seconds_later(machine, moment, count_times(machine, duration.seconds, sign));
  }

  for (const auto& [unit, count] : duration.parts) {
    if (unit->seconds < time::seconds_per_day) {
      moment = seconds_later(machine, moment, count_times(machine, count, sign * unit->seconds));
    } else {
      Shift shift;
      shift.*unit->count = count_times(machine, count, sign);
      moment = advanced(machine, moment, shift);
    }
  }
  return moment;
}

void add_shifts(Library& library) {
  MethodTable& time = library.define_class("Time").methods;

  for (MethodTable* methods : {&library.define_class("Date").methods, &time}) {
    methods->add({
        {"advance", advance, 1},
        {"change", change, 1},
        {"since in", since<1>, 1},
        {"ago", since<-1>, 1},
        {"before? after?", is_before_or_after, 1},

        {"tomorrow", advance_by<&Shift::days, 1>},
        {"yesterday", advance_by<&Shift::days, -1>},
        {"days_since", advance_by<&Shift::days, 1>, 1},
        {"days_ago", advance_by<&Shift::days, -1>, 1},
        {"weeks_since", advance_by<&Shift::weeks, 1>, 1},
        {"weeks_ago", advance_by<&Shift::weeks, -1>, 1},
        {"months_since", advance_by<&Shift::months, 1>, 1},
        {"months_ago", advance_by<&Shift::months, -1>, 1},
        {"years_since", advance_by<&Shift::years, 1>, 1},
        {"years_ago", advance_by<&Shift::years, -1>, 1},
        {"last_month", advance_by<&Shift::months, -1>},
        {"next_quarter", advance_by<&Shift::months, 3>},
        {"prev_quarter last_quarter", advance_by<&Shift::months, -3>},
        {"last_year", advance_by<&Shift::years, -1>},
    });
  }

  // Date has these of its own.
  time.add({
      {"next_day", advance_by<&Shift::days, 1>, {0, 1}},
      {"prev_day", advance_by<&Shift::days, -1>, {0, 1}},
      {"next_month", advance_by<&Shift::months, 1>, {0, 1}},
      {"prev_month", advance_by<&Shift::months, -1>, {0, 1}},
      {"next_year", advance_by<&Shift::years, 1>, {0, 1}},
      {"prev_year", advance_by<&Shift::years, -1>, {0, 1}},
  });
}

}  // namespace pwc::frontend::pbc::dates
