#include "compiler/backend/airflow/calendars.h"

#include <algorithm>
#include <array>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace pwc::backend::airflow {
namespace {

constexpr std::uint16_t every_month = 0x1ffe;
constexpr std::uint32_t every_day = 0xffff'fffe;
constexpr std::uint8_t every_weekday = 0x7f;

constexpr std::array<std::string_view, 7> cron_weekdays{"SUN", "MON", "TUE", "WED",
                                                        "THU", "FRI", "SAT"};

std::vector<int> members_of(std::uint64_t bits) {
  std::vector<int> members;
  for (int value = 0; value < 64; ++value) {
    if (((bits >> value) & 1) != 0) {
      members.push_back(value);
    }
  }
  return members;
}

// Three or more in a row become "first-last".
template <class Namer>
std::string with_ranges(std::uint64_t bits, Namer name) {
  const std::vector<int> members = members_of(bits);
  Codes items;

  for (std::size_t first = 0; first < members.size();) {
    std::size_t last = first;
    while (last + 1 < members.size() && members[last + 1] == members[last] + 1) {
      ++last;
    }

    last = last - first >= 2 ? last : first;
    items.push_back(name(members[first]) + (last > first ? "-" + name(members[last]) : ""));
    first = last + 1;
  }
  return absl::StrJoin(items, ",");
}

bool takes_every_day(const plan::Cron& cron) {
  return (cron.days == every_day && !cron.moves_off_weekend) ||
         (cron.weekdays == every_weekday && cron.week == plan::Cron::every_week);
}

bool has_month_days(const plan::Cron& cron) {
  return cron.days != 0 || cron.days_before_last;
}

std::string month_day_field(const plan::Cron& cron) {
  if (cron.days == 0) {
    return cron.days_before_last ? "L" : "*";
  }
  return cron_field(cron.days, 1, 31) + (cron.days_before_last ? ",L" : "");
}

std::string weekday_field(const plan::Cron& cron) {
  if (cron.weekdays == 0) {
    return "*";
  }
  if (cron.week == plan::Cron::every_week) {
    return with_ranges(cron.weekdays, [](int day) { return std::string(cron_weekdays[day]); });
  }

  Codes items;
  for (const int day : members_of(cron.weekdays)) {
    items.push_back(cron.week < 0 ? fmt::format("L{}", day) : fmt::format("{}#{}", day, cron.week));
  }
  return absl::StrJoin(items, ",");
}

std::string date_list(const plan::DaySet& days) {
  Codes dates;
  for (const plan::Day day : days.days()) {
    dates.push_back(string_literal(plan::format_date(day)));
  }
  return "set(" + packed_list(dates) + ")";
}

}  // namespace

plan::Cron covering_cron(const plan::DaySet& days) {
  plan::Cron by_weekday{.months = every_month};
  plan::Cron by_date = by_weekday;
  plan::Cron by_date_and_end = by_weekday;
  std::uint16_t months = 0;

  for (const plan::Day day : days.days()) {
    const plan::CivilDate date = plan::to_civil(day);
    months |= 1U << date.month;
    by_weekday.weekdays |= 1U << plan::weekday(day);
    by_date.days |= 1U << date.day;

    if (date.day == plan::days_in_month(date.year, date.month)) {
      by_date_and_end.days_before_last = 0;
    } else {
      by_date_and_end.days |= 1U << date.day;
    }
  }

  // Of those that fit equally well, the simplest.
  plan::Cron best{.months = every_month, .days = every_day};
  std::int64_t best_size = days.extent().size();

  for (const std::uint16_t in_months : {every_month, months}) {
    for (plan::Cron candidate : {plan::Cron{.days = every_day}, by_weekday, by_date,  //
                                 by_date_and_end}) {
      candidate.months = in_months;
      const std::int64_t size =
          best_size == days.size() ? best_size : days_of(candidate, days.extent()).size();
      if (size < best_size) {
        best = candidate;
        best_size = size;
      }
    }
  }
  return best;
}

plan::DaySet days_of(plan::Cron cron, plan::DateRange range) {
  cron.minutes = 1;
  cron.hours = 1;
  cron.offset = 0;

  plan::DaySet days;
  for (const plan::Instant midnight : cron.between(range.first * plan::seconds_per_day,
                                                   (range.last + 1) * plan::seconds_per_day)) {
    days.insert(plan::floor_divide(midnight, plan::seconds_per_day));
  }
  return days;
}

std::string day_fields(const plan::Cron& cron) {
  const std::string months = cron_field(cron.months, 1, 12);
  if (takes_every_day(cron)) {
    return "* " + months + " *";
  }

  const bool mixes_weeks = cron.week != plan::Cron::every_week && has_month_days(cron);
  if (cron.moves_off_weekend || cron.days_before_last.value_or(0) != 0 || mixes_weeks) {
    // 2001 to 2028 have every date on every weekday.
    const plan::DateRange round{plan::first_of_month(2001, 1), plan::first_of_month(2029, 1) - 1};
    return day_fields(covering_cron(days_of(cron, round)));
  }
  return fmt::format("{} {} {}", month_day_field(cron), months, weekday_field(cron));
}

std::string cron_field(std::uint64_t bits, int first, int last) {
  if (std::ssize(members_of(bits)) == last - first + 1) {
    return "*";
  }
  return with_ranges(bits, [](int value) { return std::to_string(value); });
}

std::string python_set(std::uint64_t bits) {
  const std::vector<int> members = members_of(bits);
  if (members.size() > 4 && members.back() - members.front() + 1 == std::ssize(members)) {
    return fmt::format("range({}, {})", members.front(), members.back() + 1);
  }
  return "[" + absl::StrJoin(members, ", ") + "]";
}

std::string calendar_label(const plan::Cron& cron) {
  Codes parts;
  if (!takes_every_day(cron)) {
    parts.push_back("on_" + (cron.weekdays != 0 ? weekday_field(cron) : month_day_field(cron)));
  }
  if (cron.months != every_month) {
    parts.push_back("in_months_" + cron_field(cron.months, 1, 12));
  }
  return absl::StrReplaceAll(absl::StrJoin(parts, "_"), {{",", "_"}, {"L", "last_day"}});
}

Codes days_arguments(const plan::Cron& cron, plan::DateRange range) {
  Codes arguments{string_literal(plan::format_date(range.first)),
                  string_literal(plan::format_date(range.last))};
  if (cron.months != every_month) {
    arguments.push_back("months=" + python_set(cron.months));
  }
  if (takes_every_day(cron)) {
    return arguments;
  }

  if (has_month_days(cron)) {
    std::vector<int> days = members_of(cron.days);
    if (cron.days_before_last) {
      days.push_back(-1 - *cron.days_before_last);
    }
    arguments.push_back("days=[" + absl::StrJoin(days, ", ") + "]");
  }
  if (cron.moves_off_weekend) {
    arguments.emplace_back("off_weekend=True");
  }

  Codes weekdays;
  for (const int day : members_of(cron.weekdays)) {
    weekdays.push_back(string_literal(cron_weekdays[day]));
  }
  if (!weekdays.empty()) {
    arguments.push_back("weekdays=" + list_of(weekdays));
  }
  if (cron.week != plan::Cron::every_week) {
    arguments.push_back(fmt::format("week={}", cron.week));
  }
  return arguments;
}

const plan::Cron& Calendars::cover(const plan::DaySet* days) {
  const auto [entry, is_new] = covers_.try_emplace(days);
  if (is_new) {
    entry->second = covering_cron(*days);
  }
  return entry->second;
}

const Codes& Calendars::arguments(const plan::DaySet* days) {
  Codes& arguments = arguments_[days];
  if (!arguments.empty()) {
    return arguments;
  }

  plan::DaySet others = days_of(cover(days), days->extent());
  others -= *days;

  arguments = days_arguments(cover(days), days->extent());
  if (others.size() > days->size()) {
    arguments.push_back("only=" + date_list(*days));
  } else if (!others.empty()) {
    arguments.push_back("but=" + date_list(others));
  }
  return arguments;
}

}  // namespace pwc::backend::airflow
