// Dates and times are plain integers, on the proleptic Gregorian calendar.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pwc::time {

// Days are counted from 1970-01-01.
using Day = std::int64_t;

// An instant is the seconds since 1970-01-01T00:00Z.
using Instant = std::int64_t;

// A wall time is what a clock on the wall shows, as seconds since it showed 1970-01-01 00:00.
using WallTime = std::int64_t;

constexpr std::int64_t seconds_per_minute = 60;
constexpr std::int64_t seconds_per_hour = 3600;
constexpr std::int64_t seconds_per_day = 86400;
constexpr std::int64_t minutes_per_day = 1440;

inline constexpr std::array<std::string_view, 12> month_names = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};

inline constexpr std::array<std::string_view, 7> day_names = {
    "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};

// Both ends are included.
struct DateRange {
  Day first = 0;
  Day last = -1;

  bool contains(Day day) const { return first <= day && day <= last; }

  std::int64_t size() const { return last < first ? 0 : last - first + 1; }

  bool operator==(const DateRange&) const = default;
};

struct CivilDate {
  int year = 1970;
  int month = 1;
  int day = 1;
};

// The quotient is rounded down, and must fit. The divisor is not 0.
constexpr std::int64_t floor_divide(std::int64_t dividend, std::int64_t divisor) {
  const bool was_rounded_up = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
  return dividend / divisor - (was_rounded_up ? 1 : 0);
}

// The result has the sign of the divisor.
constexpr std::int64_t floor_modulo(std::int64_t dividend, std::int64_t divisor) {
  const std::int64_t remainder = dividend % divisor;
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

// Days more than some 30,000 years away are taken as the nearest day that is not.
CivilDate to_civil(Day day);

// A month outside 1 to 12 carries into the year.
Day first_of_month(std::int64_t year, std::int64_t month);

// The result is nothing when there is no such date.
std::optional<Day> to_day(std::int64_t year, std::int64_t month, std::int64_t day);

int days_in_month(std::int64_t year, std::int64_t month);

// The 31st plus one month is the last day of a shorter month.
Day add_months(Day day, std::int64_t months);

// 0 is Sunday.
int weekday(Day day);

// 1 January is 1.
int day_of_year(Day day);

// A date is written YYYY-MM-DD.
std::string format_date(Day day);
std::optional<Day> parse_date(std::string_view text);

// The text is YYYY-MM-DD, or FROM,TO. A reversed range is empty.
std::optional<DateRange> parse_dates(std::string_view text);

// The form is YYYY-MM-DDTHH:MM:SS.
std::string format_wall_time(WallTime time);

// The form is YYYY-MM-DDTHH:MMZ, as Oozie writes a time.
std::string format_instant(Instant time);

// The result is a duration as pwc.toml has it, such as `1d6h`, `1h30m` or `0s`.
std::string format_seconds(std::int64_t seconds);

// The result is like `+09:00`, or `+0900` with no separator.
std::string format_offset(std::int64_t seconds, std::string_view separator);

}  // namespace pwc::time
