#include "compiler/ir/wording.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string_view>

namespace pwc::ir {
namespace {

using time::Day;
using Classes = std::set<int>;

constexpr std::size_t max_listed = 6;

// Three or more in a row become "first to last".
template <class Namer>
std::string list_with_ranges(const Classes& classes, Namer name) {
  std::vector<std::string> items;

  for (auto next = classes.begin(); next != classes.end();) {
    int last = *next;
    while (classes.contains(last + 1)) {
      ++last;
    }

    if (last - *next >= 2) {
      items.push_back(name(*next) + " to " + name(last));
      next = classes.upper_bound(last);
    } else {
      items.push_back(name(*next++));
    }
  }
  return in_words(items);
}

// A week is listed from Monday, which is 0 here.
std::string say_weekdays(const Classes& classes) {
  const std::string plural = classes.size() <= 2 ? "s" : "";
  return "on " + list_with_ranges(classes, [&](int weekday) {
           return std::string(time::day_names[(weekday + 1) % 7]) + plural;
         });
}

std::string say_month_ends(const Classes& classes) {
  return classes.contains(1) ? "on the last day of each month"
                             : "on all but the last day of each month";
}

std::string say_days_of_month(const Classes& classes) {
  return (classes.size() == 1 ? "on day " : "on days ") +
         list_with_ranges(classes, [](int day) { return std::to_string(day); }) + " of each month";
}

std::string say_months(const Classes& classes) {
  return "in " + list_with_ranges(
                     classes, [](int month) { return std::string(time::month_names[month - 1]); });
}

std::string say_days_of_year(const Classes& classes) {
  std::vector<std::string> dates;
  for (const int date : classes) {
    dates.push_back(std::to_string(date % 100) + " " +
                    std::string(time::month_names[date / 100 - 1]));
  }
  return "on " + in_words(dates, max_listed) + " of each year";
}

// A pattern sorts days into classes, such as by their weekday.
struct DayPattern {
  // Over fewer days than this, a fit would be chance.
  std::int64_t least_days;

  int (*class_of)(Day);
  std::string (*say)(const Classes&);
};

constexpr std::array day_patterns{
    DayPattern{0, [](Day) { return 0; }, [](const Classes&) { return std::string(); }},
    DayPattern{14, [](Day day) { return (time::weekday(day) + 6) % 7; }, say_weekdays},
    DayPattern{59, [](Day day) { return time::to_civil(day + 1).day == 1 ? 1 : 0; },
               say_month_ends},
    DayPattern{730, [](Day day) { return time::to_civil(day).month; }, say_months},
    DayPattern{59, [](Day day) { return time::to_civil(day).day; }, say_days_of_month},
    DayPattern{730,
               [](Day day) { return time::to_civil(day).month * 100 + time::to_civil(day).day; },
               say_days_of_year}};

std::optional<std::string> say_by(const DayPattern& pattern, const time::DaySet& days,
                                  const time::DaySet& among, std::int64_t slack) {
  const time::DateRange extent = days.extent();
  if (extent.size() < pattern.least_days) {
    return std::nullopt;
  }

  Classes classes;
  for (const Day day : days.days()) {
    classes.insert(pattern.class_of(day));
  }

  time::DaySet others = among;
  others -= days;
  bool starts_late = false;
  bool ends_early = false;

  for (const Day day : others.days()) {
    if (!classes.contains(pattern.class_of(day))) {
      continue;
    }
    if (extent.contains(day)) {
      return std::nullopt;
    }
    starts_late = starts_late || day < extent.first - slack;
    ends_early = ends_early || day > extent.last + slack;
  }

  std::string words = pattern.say(classes);
  if (starts_late) {
    words += " from " + time::format_date(extent.first);
  }
  if (ends_early) {
    words += (starts_late ? " to " : " up to ") + time::format_date(extent.last);
  }
  return words.starts_with(' ') ? words.substr(1) : words;
}

}  // namespace

std::string in_words(const std::vector<std::string>& items, std::size_t limit) {
  const std::size_t listed = std::min(items.size(), limit);
  const bool is_whole = listed == items.size();

  std::string words;
  for (std::size_t index = 0; index < listed; ++index) {
    if (index > 0) {
      words += is_whole && index + 1 == listed ? " and " : ", ";
    }
    words += items[index];
  }
  return is_whole ? words : words + " and " + std::to_string(items.size() - listed) + " more";
}

std::string describe_days(const time::DaySet& days, const time::DaySet& among, std::int64_t slack) {
  if (days == among) {
    return "";
  }
  if (days.empty()) {
    return "on no date";
  }

  if (days.size() <= 3) {
    std::vector<std::string> dates;
    for (const Day day : days.days()) {
      dates.push_back(time::format_date(day));
    }
    return "on " + in_words(dates);
  }

  // A job may run on all days but a few, such as holidays.
  time::DaySet others = among;
  others -= days;
  if (!others.empty() && others.size() <= 3 && days.extent() == among.extent()) {
    return "except " + describe_days(others, among);
  }

  for (const DayPattern& pattern : day_patterns) {
    if (const std::optional<std::string> words = say_by(pattern, days, among, slack)) {
      return *words;
    }
  }
  return "on " + std::to_string(days.size()) + " dates from " +
         time::format_date(days.extent().first) + " to " + time::format_date(days.extent().last);
}

}  // namespace pwc::ir
