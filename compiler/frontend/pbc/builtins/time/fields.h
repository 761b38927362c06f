// The fields that a text or a list of arguments gives, and the date or time that they make.

#pragma once

#include <optional>
#include <string>

#include "compiler/frontend/pbc/builtins/time/clock.h"

namespace pwc::frontend::pbc::dates {

struct Fields {
  std::optional<Number> year;
  std::optional<Number> month;
  std::optional<Number> day;
  std::optional<Number> day_of_year;

  // ISO 8601's.
  std::optional<Number> week_year;
  std::optional<Number> week;

  // 0 is Sunday.
  std::optional<Number> weekday;

  // A week as `%U` and `%W` count it, with the weekday on which it starts.
  std::optional<Number> plain_week;
  int first_weekday = 0;

  Number hour;
  Number minute;
  Number second;
  std::int32_t nanoseconds = 0;

  // Since 1970. It overrides all of the above but the fraction.
  std::optional<Number> instant;

  // Empty, or in upper case.
  std::string zone;
};

// These refuse fields that Ruby would complete from today's date.
Date make_date(Machine& machine, const Fields& fields);
Time& make_date_time(Machine& machine, const Fields& fields);
Time& make_time(Machine& machine, const Fields& fields);

// The wall time of the clock fields on `day`, by DateTime's rules. Raises Date::Error.
Number date_time_wall(Machine& machine, Number day, const Fields& fields);

// By Time's rules, under which 30 February is in March. Raises ArgumentError.
Number time_wall(Machine& machine, const Fields& fields);

[[noreturn]] void refuse_incomplete(Machine& machine);

}  // namespace pwc::frontend::pbc::dates
