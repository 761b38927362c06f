// These are Time's methods for arithmetic and zones.

#include <algorithm>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/builtins/time/shifts.h"
#include "compiler/frontend/pbc/builtins/time/zones.h"
#include "compiler/frontend/pbc/ruby/lift.h"

namespace pwc::frontend::pbc::dates {
namespace {

Value time_plus(Call& call) {
  if (const auto* duration = call[0].as<Duration>()) {
    return moved_by_duration(call.machine, call.self, *duration, 1);
  }
  if (is_time(call[0])) {
    call.machine.raise("TypeError", "time + time?");
  }
  return later_by(call.machine, call.receiver<Time>(), seconds_in(call.machine, call[0]));
}

Value time_minus(Call& call) {
  Machine& machine = call.machine;

  if (const auto* duration = call[0].as<Duration>()) {
    return moved_by_duration(machine, call.self, *duration, -1);
  }
  if (call[0].is<Time>()) {
    return machine.send(time_between(machine, call.self, call[0], 1), "to_f");
  }

  const Value amount = numbers::is_number(call[0]) ? machine.send(call[0], "-@") : call[0];
  return later_by(machine, call.receiver<Time>(), seconds_in(machine, amount));
}

Value time_order(Call& call) {
  const bool is_moment = call[0].is<Date>() || call[0].is<Time>();
  return is_moment ? order_in_time(call.machine, call.self, call[0]) : Value();
}

Value time_equals(Call& call) {
  return is_time(call[0]) && nanoseconds_of(call.self) == nanoseconds_of(call[0]) &&
         call.machine.witness().equal(call.receiver<Time>().instant, call[0].as<Time>()->instant);
}

// The name of the call says which way to round.
Value rounded_time(Call& call) {
  const std::int64_t places = call[0].is_nil() ? 0 : call.integer(0);
  if (places < 0) {
    call.machine.raise("ArgumentError", "negative ndigits given");
  }

  const Time& time = call.receiver<Time>();
  const Value fraction = Rational{time.nanoseconds, nanoseconds_per_second};
  const Value rounded = call.machine.send(fraction, call.name, {std::min<std::int64_t>(places, 9)});

  Time whole = time;
  whole.nanoseconds = 0;
  return later_by(call.machine, whole, seconds_in(call.machine, rounded));
}

Value time_copy(Call& call) {
  const Time& time = call.receiver<Time>();

  Time& copy = call.machine.make<Time>(time.kind, time.wall, time.instant, time.nanoseconds);
  copy.is_frozen = call.name == "clone" && call.machine.is_frozen(time);
  return copy;
}

Time& seen_from(const Call& call, const TimeZone& time_zone) {
  const Time& time = call.receiver<Time>();
  return at_instant(call.machine, time_zone, {time.instant, time.nanoseconds});
}

Value move_to(const Call& call, const TimeZone& time_zone) {
  Time& time = call.receiver<Time>();
  if (time.kind == time_zone.kind && time_zone.kind != Time::Kind::FixedOffset) {
    return time;
  }

  call.machine.will_change(time);
  time.wall = seen_from(call, time_zone).wall;
  time.kind = time_zone.kind;
  return time;
}

Value get_utc(Call& call) {
  return seen_from(call, {Time::Kind::Utc});
}

Value get_local(Call& call) {
  return seen_from(call, expect_time_zone(call.machine, call[0]));
}

Value move_to_utc(Call& call) {
  return move_to(call, {Time::Kind::Utc});
}

Value move_to_local(Call& call) {
  return move_to(call, expect_time_zone(call.machine, call[0]));
}

Value is_utc(Call& call) {
  return call.receiver<Time>().kind == Time::Kind::Utc;
}

Value zone_of_time(Call& call) {
  return zone_name(call.machine, call.receiver<Time>());
}

Value saves_daylight_at(Call& call) {
  return call.machine.zone().rules().At(absl::FromUnixSeconds(call.integer(0))).is_dst;
}

Value saves_daylight(Call& call) {
  const Time& time = call.receiver<Time>();
  if (time.kind != Time::Kind::Local || call.machine.zone().fixed_offset()) {
    return false;
  }

  Call at{call.machine, {}, "dst?", {time.instant}};
  return lift(at, saves_daylight_at);
}

}  // namespace

void add_time_methods(Library& library) {
  library.define_class("Time").methods.add({
      {"+", time_plus, 1},
      {"-", time_minus, 1},
      {"<=>", time_order, 1},
      {"== eql?", time_equals, 1},
      {"round floor ceil", rounded_time, {0, 1}},
      {"dup clone", time_copy},
      {"getutc getgm", get_utc},
      {"getlocal", get_local, {0, 1}},
      {"utc gmtime", move_to_utc},
      {"localtime", move_to_local, {0, 1}},
      {"utc? gmt?", is_utc},
      {"zone", zone_of_time},
      {"dst? isdst", saves_daylight},
  });

  // ActiveSupport gives these to a DateTime, and they make a Time of it.
  library.define_class("DateTime")
      .methods.add({
          {"utc getutc", get_utc},
          {"localtime getlocal", get_local, {0, 1}},
      });
}

}  // namespace pwc::frontend::pbc::dates
