// ActiveSupport moves a Date, a DateTime or a Time by the calendar and by the clock.

#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::dates {

// Each count is a number, or nil for none.
struct Shift {
  Value years;
  Value months;
  Value weeks;
  Value days;
  Value hours;
  Value minutes;
  Value seconds;
};

struct ShiftUnit {
  std::string_view name;
  Value Shift::*count;

  // A year and a month have the average length of the Gregorian calendar.
  std::int64_t seconds;
};

inline constexpr std::array<ShiftUnit, 7> shift_units{{
    {"years", &Shift::years, 31'556'952},
    {"months", &Shift::months, 2'629'746},
    {"weeks", &Shift::weeks, 7 * time::seconds_per_day},
    {"days", &Shift::days, time::seconds_per_day},
    {"hours", &Shift::hours, time::seconds_per_hour},
    {"minutes", &Shift::minutes, time::seconds_per_minute},
    {"seconds", &Shift::seconds, 1},
}};

// A Duration moves a date by each of its parts in turn, and counts as its seconds everywhere else.
struct Duration final : Instance {
  using Parts = std::vector<std::pair<const ShiftUnit*, Value>>;

  Duration(Class* its_class, Value its_seconds, Parts its_parts)
      : Instance(its_class), seconds(its_seconds), parts(std::move(its_parts)) {}

  Value seconds;
  Parts parts;
};

// This is `advance`. A Date stays a Date, and so ignores hours and less.
Value advanced(Machine& machine, const Value& moment, Shift shift);

// The sign is 1 or -1. A Date that is moved by hours or less becomes a Time.
Value moved_by_duration(Machine& machine, Value moment, const Duration& duration, int sign);

}  // namespace pwc::frontend::pbc::dates
