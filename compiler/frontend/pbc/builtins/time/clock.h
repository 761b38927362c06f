// Times of day are worked out here, on numbers that may depend on the date.

#pragma once

#include <cstdint>

#include "compiler/frontend/pbc/builtins/time/days.h"

namespace pwc::frontend::pbc::dates {

constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;

// The fraction is never negative.
struct Seconds {
  Number whole;
  std::int32_t nanoseconds = 0;
};

// A zone is a Time's kind, with its offset unless that is the project's zone's.
struct TimeZone {
  Time::Kind kind = Time::Kind::Local;
  Number offset;
};

// These take a Date, which stands for its midnight in UTC, a DateTime or a Time.
Number day_of(Machine& machine, const Value& moment);
Number wall_of(Machine& machine, const Value& moment);
Number instant_of(Machine& machine, const Value& moment);
Number offset_of(Machine& machine, const Value& moment);
std::int32_t nanoseconds_of(const Value& moment);

// Both a Date and a DateTime count.
bool is_date(const Value& value);

// A DateTime does not count.
bool is_time(const Value& value);

TimeZone time_zone_of(Machine& machine, const Time& time);

Time& at_instant(Machine& machine, const TimeZone& time_zone, Seconds instant);

// As in Ruby, a local time that the clocks skip is moved on, and one that they repeat is the
// second.
Time& at_wall(Machine& machine, const TimeZone& time_zone, Seconds wall);

Number wall_time(ir::Algebra& algebra, Number day, Number hour, Number minute, Number second);

// These take a number of seconds or of days. What is finer than a nanosecond is dropped.
Seconds seconds_in(Machine& machine, const Value& seconds);
Seconds seconds_in_days(Machine& machine, const Value& days);

// A Date gives that day, and a DateTime or a Time the same time on it.
Value on_day(Machine& machine, const Value& moment, Number day);

Time& later_by(Machine& machine, const Time& time, Seconds seconds);

// The time from `earlier` to `later` is a Rational number of units, each of `unit` seconds.
Value time_between(Machine& machine, const Value& later, const Value& earlier, std::int64_t unit);

// The order is -1, 0 or 1.
Number order_in_time(Machine& machine, const Value& left, const Value& right);

}  // namespace pwc::frontend::pbc::dates
