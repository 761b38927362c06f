#include "runtime/time/civil.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <utility>

#include <absl/strings/str_format.h>
#include <absl/time/civil_time.h>

namespace pwc::time {
namespace {

// std::chrono's years are 16 bits wide.
constexpr std::int64_t max_year = 30'000;
constexpr Day max_day = 10'000'000;

constexpr std::int64_t months_per_year = 12;
constexpr std::int64_t max_months = max_year * months_per_year;

}  // namespace

CivilDate to_civil(Day day) {
  const std::chrono::days since_epoch{std::clamp(day, -max_day, max_day)};
  const std::chrono::year_month_day date{std::chrono::sys_days{since_epoch}};

  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

Day first_of_month(std::int64_t year, std::int64_t month) {
  const std::int64_t months = std::clamp(year, -max_year, max_year) * months_per_year +
                              std::clamp(month, -max_months, max_months) - 1;
  const std::int64_t bounded = std::clamp(months, -max_months, max_months);

  const std::chrono::year whole_years{static_cast<int>(floor_divide(bounded, months_per_year))};
  const std::chrono::month rest{static_cast<unsigned>(floor_modulo(bounded, months_per_year) + 1)};
  return std::chrono::sys_days{whole_years / rest / 1}.time_since_epoch().count();
}

std::optional<Day> to_day(std::int64_t year, std::int64_t month, std::int64_t day) {
  if (year <= -max_year || year >= max_year || month < 1 || month > months_per_year) {
    return std::nullopt;
  }
  if (day < 1 || day > days_in_month(year, month)) {
    return std::nullopt;
  }
  return first_of_month(year, month) + day - 1;
}

int days_in_month(std::int64_t year, std::int64_t month) {
  return static_cast<int>(first_of_month(year, month + 1) - first_of_month(year, month));
}

Day add_months(Day day, std::int64_t months) {
  const CivilDate date = to_civil(day);
  const std::int64_t month = date.month + std::clamp(months, -max_months, max_months);

  return first_of_month(date.year, month) + std::min(date.day, days_in_month(date.year, month)) - 1;
}

int weekday(Day day) {
  constexpr int epoch_weekday = 4;
  return static_cast<int>((floor_modulo(day, 7) + epoch_weekday) % 7);
}

int day_of_year(Day day) {
  return static_cast<int>(std::clamp(day, -max_day, max_day) -
                          first_of_month(to_civil(day).year, 1) + 1);
}

std::string format_date(Day day) {
  return absl::FormatCivilTime(absl::CivilDay(1970) + day);
}

std::optional<Day> parse_date(std::string_view text) {
  absl::CivilDay date;
  if (!absl::ParseCivilTime(std::string(text), &date)) {
    return std::nullopt;
  }

  // Abseil also takes `2015-4-1` and surrounding spaces.
  const std::optional<Day> day = to_day(date.year(), date.month(), date.day());
  const bool is_exact = day && text.size() == 10 && format_date(*day) == text;
  return is_exact ? day : std::nullopt;
}

std::optional<DateRange> parse_dates(std::string_view text) {
  const std::size_t comma = text.find(',');
  const std::optional<Day> first = parse_date(text.substr(0, comma));
  const std::optional<Day> last =
      comma == std::string_view::npos ? first : parse_date(text.substr(comma + 1));

  if (!first || !last) {
    return std::nullopt;
  }
  return DateRange{*first, *last};
}

std::string format_wall_time(WallTime time) {
  return absl::FormatCivilTime(absl::CivilSecond(1970) + time);
}

std::string format_instant(Instant time) {
  return absl::FormatCivilTime(absl::CivilMinute(absl::CivilSecond(1970) + time)) + "Z";
}

std::string format_seconds(std::int64_t seconds) {
  constexpr std::array<std::pair<std::int64_t, char>, 4> units{
      {{seconds_per_day, 'd'}, {seconds_per_hour, 'h'}, {seconds_per_minute, 'm'}, {1, 's'}}};

  std::string text = seconds < 0 ? "-" : "";
  for (const auto& [size, letter] : units) {
    if (seconds / size != 0) {
      text += std::to_string(std::abs(seconds / size)) + letter;
    }
    seconds %= size;
  }
  return text.empty() ? "0s" : text;
}

std::string format_offset(std::int64_t seconds, std::string_view separator) {
  const std::int64_t minutes = std::abs(seconds) / seconds_per_minute;
  return absl::StrFormat("%c%02d%s%02d", seconds < 0 ? '-' : '+', minutes / 60,
                         std::string(separator), minutes % 60);
}

}  // namespace pwc::time
