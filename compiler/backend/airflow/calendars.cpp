#include "compiler/backend/airflow/calendars.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runtime/time/cron_fields.h"

namespace pwc::backend::airflow {
namespace {

constexpr std::uint16_t every_month = 0x1ffe;
constexpr std::uint32_t every_day = 0xffff'fffe;
constexpr std::uint8_t every_weekday = 0x7f;

bool takes_every_day(const time::Cron& cron) {
  return (cron.days == every_day && !cron.moves_off_weekend) ||
         (cron.weekdays == every_weekday && cron.week == time::Cron::every_week);
}

bool has_month_days(const time::Cron& cron) {
  return cron.days != 0 || cron.days_before_last;
}

std::string month_day_field(const time::Cron& cron) {
  if (cron.days == 0) {
    return cron.days_before_last ? "L" : "*";
  }
  return time::cron_field(cron.days, 1, 31) + (cron.days_before_last ? ",L" : "");
}

std::string weekday_field(const time::Cron& cron) {
  if (cron.weekdays == 0) {
    return "*";
  }
  if (cron.week == time::Cron::every_week) {
    return time::list_with_ranges(cron.weekdays, {.spell = time::cron_weekday});
  }

  Codes items;
  for (const int day : time::members_of(cron.weekdays)) {
    items.push_back(cron.week < 0 ? fmt::format("L{}", day) : fmt::format("{}#{}", day, cron.week));
  }
  return absl::StrJoin(items, ",");
}

std::string date_list(const time::DaySet& days) {
  Codes dates;
  for (const time::Day day : days.days()) {
    dates.push_back(string_literal(time::format_date(day)));
  }
  return "set(" + packed_list(dates) + ")";
}

}  // namespace

time::Cron covering_cron(const time::DaySet& days) {
  time::Cron by_weekday{.months = every_month};
  time::Cron by_date = by_weekday;
  time::Cron by_date_and_end = by_weekday;
  std::uint16_t months = 0;

  for (const time::Day day : days.days()) {
    const time::CivilDate date = time::to_civil(day);
    months |= 1U << date.month;
    by_weekday.weekdays |= 1U << time::weekday(day);
    by_date.days |= 1U << date.day;

    if (date.day == time::days_in_month(date.year, date.month)) {
      by_date_and_end.days_before_last = 0;
    } else {
      by_date_and_end.days |= 1U << date.day;
    }
  }

  // Of the crons that fit equally well, the simplest wins.
  time::Cron best{.months = every_month, .days = every_day};
  std::int64_t best_size = days.extent().size();

  const time::Cron daily{.days = every_day};
  for (const std::uint16_t in_months : {every_month, months}) {
    for (time::Cron candidate : {daily, by_weekday, by_date, by_date_and_end}) {
      candidate.months = in_months;
      const std::int64_t size =
          best_size == days.size() ? best_size : time::days_of(candidate, days.extent()).size();
      if (size < best_size) {
        best = candidate;
        best_size = size;
      }
    }
  }
  return best;
}

std::string day_fields(const time::Cron& cron) {
  const std::string months = time::cron_field(cron.months, 1, 12);
  if (takes_every_day(cron)) {
    return "* " + months + " *";
  }

  const bool mixes_weeks = cron.week != time::Cron::every_week && has_month_days(cron);
  if (cron.moves_off_weekend || cron.days_before_last.value_or(0) != 0 || mixes_weeks) {
    // 2001 to 2028 have every date on every weekday.
    const time::DateRange round{time::first_of_month(2001, 1), time::first_of_month(2029, 1) - 1};
    return day_fields(covering_cron(time::days_of(cron, round)));
  }
  return fmt::format("{} {} {}", month_day_field(cron), months, weekday_field(cron));
}

std::string python_set(std::uint64_t bits) {
  const std::vector<int> members = time::members_of(bits);
  if (members.size() > 4 && members.back() - members.front() + 1 == std::ssize(members)) {
    return fmt::format("range({}, {})", members.front(), members.back() + 1);
  }
  return "[" + absl::StrJoin(members, ", ") + "]";
}

std::string calendar_label(const time::Cron& cron) {
  Codes parts;
  if (!takes_every_day(cron)) {
    parts.push_back("on_" + (cron.weekdays != 0 ? weekday_field(cron) : month_day_field(cron)));
  }
  if (cron.months != every_month) {
    parts.push_back("in_months_" + time::cron_field(cron.months, 1, 12));
  }
  return absl::StrReplaceAll(absl::StrJoin(parts, "_"), {{",", "_"}, {"L", "last_day"}});
}

Codes days_arguments(const time::Cron& cron, time::DateRange range) {
  Codes arguments{string_literal(time::format_date(range.first)),
                  string_literal(time::format_date(range.last))};
  if (cron.months != every_month) {
    arguments.push_back("months=" + python_set(cron.months));
  }
  if (takes_every_day(cron)) {
    return arguments;
  }

  if (has_month_days(cron)) {
    std::vector<int> days = time::members_of(cron.days);
    if (cron.days_before_last) {
      days.push_back(-1 - *cron.days_before_last);
    }
    arguments.push_back("days=[" + absl::StrJoin(days, ", ") + "]");
  }
  if (cron.moves_off_weekend) {
    arguments.emplace_back("off_weekend=True");
  }

  Codes weekdays;
  for (const int day : time::members_of(cron.weekdays)) {
    weekdays.push_back(string_literal(time::cron_weekday(day)));
  }
  if (!weekdays.empty()) {
    arguments.push_back("weekdays=" + list_of(weekdays));
  }
  if (cron.week != time::Cron::every_week) {
    arguments.push_back(fmt::format("week={}", cron.week));
  }
  return arguments;
}

const time::Cron& Calendars::cover(const time::DaySet* days) {
  const auto [entry, is_new] = covers_.try_emplace(days);
  if (is_new) {
    entry->second = covering_cron(*days);
  }
  return entry->second;
}

const Codes& Calendars::arguments(const time::DaySet* days) {
  Codes& arguments = arguments_[days];
  if (!arguments.empty()) {
    return arguments;
  }

  time::DaySet others = time::days_of(cover(days), days->extent());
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
