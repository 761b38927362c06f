// A text or a list of arguments gives fields, and the fields make a date or a time.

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

  // These two are counted as in ISO 8601.
  std::optional<Number> week_year;
  std::optional<Number> week;

  // 0 is Sunday.
  std::optional<Number> weekday;

  // A plain week is counted as by `%U` and `%W`, and starts on `first_weekday`.
  std::optional<Number> plain_week;
  int first_weekday = 0;

  Number hour;
  Number minute;
  Number second;
  std::int32_t nanoseconds = 0;

  // The instant counts from 1970, and overrides all of the above but the fraction.
  std::optional<Number> instant;

  // The zone is empty, or in upper case.
  std::string zone;
};

// These refuse fields that Ruby would complete from today's date.
Date make_date(Machine& machine, const Fields& fields);
Time& make_date_time(Machine& machine, const Fields& fields);
Time& make_time(Machine& machine, const Fields& fields);

// The clock fields on `day` give a wall time by DateTime's rules. A bad field raises Date::Error.
Number date_time_wall(Machine& machine, Number day, const Fields& fields);

// Time's rules apply, under which 30 February is in March. A bad field raises ArgumentError.
Number time_wall(Machine& machine, const Fields& fields);

[[noreturn]] void refuse_incomplete(Machine& machine);

}  // namespace pwc::frontend::pbc::dates
