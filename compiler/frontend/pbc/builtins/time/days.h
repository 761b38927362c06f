// The calendar is worked out here, on numbers that may depend on the date.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::dates {

using ir::Number;
using time::day_names;
using time::month_names;

constexpr std::size_t abbreviation_size = 3;

// Before this year, Ruby's dates are Julian.
constexpr std::int64_t first_year = 1583;
constexpr std::int64_t last_year = 15'000;

// These are the Julian day numbers of 1970-01-01, and of the day on which Italy changed its
// calendar.
constexpr std::int64_t epoch_julian_day = 2'440'588;
constexpr std::int64_t reform_julian_day = 2'299'161;

// A guard is recorded only if the number's bounds leave the answer open.
bool is_within(Machine& machine, Number number, std::int64_t least, std::int64_t most);

[[noreturn]] void refuse_distant(Machine& machine);
[[noreturn]] void raise_invalid_date(Machine& machine);

// A count of seconds, days or months is refused if working with it could overflow.
Number expect_moderate(Machine& machine, Number count);

// A day outside the years that pwc has is refused.
Date to_date(Machine& machine, Number day);

// Each gives nothing when there is no such day. Negative fields count from the end.
std::optional<Number> civil_day(Machine& machine, Number year, Number month, Number day);
std::optional<Number> ordinal_day(Machine& machine, Number year, Number day);
std::optional<Number> commercial_day(Machine& machine, Number year, Number week, Number weekday);

// An empty `day` raises Date::Error.
Number expect_day(Machine& machine, std::optional<Number> day);

// These take the operands of Date's `+` and `>>`, or with a `sign` of -1, of `-` and `<<`.
Number plus_days(Machine& machine, Number day, const Value& days, int sign = 1);
Number plus_months(Machine& machine, Number day, const Value& months, int sign = 1);

// These give ISO 8601's week date, in which Monday is 1.
Number week_year(ir::Algebra& algebra, Number day);
Number week_of_year(ir::Algebra& algebra, Number day);
Number day_of_week(ir::Algebra& algebra, Number day);

// Week 1 starts on the year's first `first_weekday`, where Sunday is 0.
Number week_from(ir::Algebra& algebra, Number day, int first_weekday);

bool is_leap_year(Machine& machine, Number year);

}  // namespace pwc::frontend::pbc::dates
