#include "compiler/backend/systemd/calendar.h"

#include <algorithm>
#include <array>
#include <map>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runtime/time/cron_fields.h"

namespace pwc::backend::systemd {
namespace {

std::string two_digits(int value) {
  return fmt::format("{:02}", value);
}

std::string weekday_name(int value) {
  constexpr std::array names{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
  return names.at(value - 1);
}

// A list looks like "01..05,15".
std::string as_list(std::uint64_t set, std::string (*spell)(int) = two_digits) {
  return time::list_with_ranges(set, {.spell = spell, .through = ".."});
}

// The field is for hours or minutes, of which there are `count`. It is "*", "05/15" or a list.
std::string clock_field(std::uint64_t set, int count) {
  const std::vector<int> values = time::members_of(set);
  if (std::ssize(values) == count) {
    return "*";
  }
  if (values.size() < 4) {
    return as_list(set);
  }

  const int step = values[1] - values[0];
  const auto is_irregular = [&](int value, int next) { return next - value != step; };
  const bool repeats = step > 1 && values.back() + step >= count &&
                       std::ranges::adjacent_find(values, is_irregular) == values.end();
  return repeats ? fmt::format("{:02}/{}", values[0], step) : as_list(set);
}

std::string days_text(const DayPattern& pattern) {
  const std::string weekdays = pattern.weekdays == DayPattern::all_weekdays
                                   ? ""
                                   : as_list(pattern.weekdays, weekday_name) + " ";

  return fmt::format("{}*-{}{}{}", weekdays,
                     pattern.months == DayPattern::all_months ? "*" : as_list(pattern.months),
                     pattern.counts_from_end ? "~" : "-",
                     pattern.days == DayPattern::all_days ? "*" : as_list(pattern.days));
}

std::string days_words(const DayPattern& pattern) {
  std::string words;
  if (pattern.weekdays != DayPattern::all_weekdays) {
    words += as_list(pattern.weekdays, weekday_name) + "-";
  }
  if (pattern.months != DayPattern::all_months) {
    words += "month" + as_list(pattern.months) + "-";
  }
  if (pattern.days != DayPattern::all_days) {
    words += (pattern.counts_from_end ? "last" : "day") + as_list(pattern.days) + "-";
  }
  return words;
}

// Hours that have the same minutes share one event, as do minutes that have the same seconds.
void add_events(const std::string& zone, const DayPattern& days,
                const std::set<std::int64_t>& times, Calendar& calendar) {
  std::map<std::int64_t, std::uint64_t> seconds_by_minute;
  for (const std::int64_t time : times) {
    seconds_by_minute[time / 60] |= std::uint64_t{1} << (time % 60);
  }

  std::map<std::pair<std::uint64_t, std::int64_t>, std::uint64_t> minutes_by_hour;
  for (const auto& [minute, seconds] : seconds_by_minute) {
    minutes_by_hour[{seconds, minute / 60}] |= std::uint64_t{1} << (minute % 60);
  }

  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> hours_by_rest;
  for (const auto& [key, minutes] : minutes_by_hour) {
    hours_by_rest[{minutes, key.first}] |= std::uint64_t{1} << key.second;
  }

  for (const auto& [rest, hours] : hours_by_rest) {
    calendar.push_back({zone, days, hours, rest.first, rest.second});
  }
}

}  // namespace

std::string CalendarEvent::text() const {
  return fmt::format("{} {}:{}:{} {}", days_text(days), clock_field(hours, 24),
                     clock_field(minutes, 60), as_list(seconds), zone);
}

std::string CalendarEvent::words() const {
  const std::string hour = clock_field(hours, 24);
  const std::string minute = clock_field(minutes, 60);
  std::string words = days_words(days);

  if (hour != "*") {
    words += fmt::format("{}{}h{}", words.empty() ? "daily-" : "", hour, minute);
  } else {
    words += minute == "*" ? "minutely" : "hourly-" + minute;
  }
  if (seconds != 1) {
    words += "m" + as_list(seconds);
  }
  return absl::StrReplaceAll(words, {{"..", "to"}, {",", "_"}, {"/", "by"}, {"*", "xx"}});
}

Calendar calendar_of(const std::vector<DueTimes>& due_times) {
  std::map<std::pair<std::string, DayPattern>, std::set<std::int64_t>> times_by_days;
  for (const DueTimes& due : due_times) {
    for (const DayPattern& pattern : cover(due.days, due.window)) {
      times_by_days[{due.zone, pattern}].insert(due.times.begin(), due.times.end());
    }
  }

  Calendar calendar;
  for (const auto& [key, times] : times_by_days) {
    add_events(key.first, key.second, times, calendar);
  }
  std::ranges::sort(calendar);
  return calendar;
}

}  // namespace pwc::backend::systemd
