#include "runtime/time/cron.h"

#include <algorithm>
#include <array>
#include <bit>

namespace pwc::time {
namespace {

constexpr int sunday = 0;
constexpr int saturday = 6;

// Bit n stands for the day n of the month.
using MonthDays = std::uint32_t;

struct CronMonth {
  Day first = 0;
  int length = 0;
  int number = 0;
};

bool has_bit(std::uint64_t set, std::int64_t value) {
  return ((set >> value) & 1) != 0;
}

CronMonth month_of(Day day) {
  const CivilDate date = to_civil(day);
  return {day - date.day + 1, days_in_month(date.year, date.month), date.month};
}

int nearest_working_day(const CronMonth& month, int day) {
  const int day_of_week = weekday(month.first + day - 1);

  if (day_of_week == saturday) {
    return day == 1 ? day + 2 : day - 1;
  }
  if (day_of_week == sunday) {
    return day == month.length ? day - 2 : day + 1;
  }
  return day;
}

bool is_in_week(const Cron& cron, const CronMonth& month, int day) {
  if (cron.week == Cron::last_week) {
    return day + 7 > month.length;
  }
  return cron.week == Cron::every_week || cron.week == (day + 6) / 7;
}

MonthDays firing_days(const Cron& cron, const CronMonth& month) {
  if (!has_bit(cron.months, month.number)) {
    return 0;
  }

  MonthDays days = 0;
  for (int day = 1; day <= month.length; ++day) {
    if (has_bit(cron.days, day) || cron.days_before_last == month.length - day) {
      days |= 1U << (cron.moves_off_weekend ? nearest_working_day(month, day) : day);
    }
    if (has_bit(cron.weekdays, weekday(month.first + day - 1)) && is_in_week(cron, month, day)) {
      days |= 1U << day;
    }
  }
  return days;
}

// The firing days of thousands of years are counted without visiting them.
class FiringDayCounter {
 public:
  explicit FiringDayCounter(const Cron& cron) : cron_(cron) {}

  std::int64_t count(DateRange dates) {
    const std::int64_t cycles = dates.size() / days_per_cycle;
    const std::int64_t in_rest = by_year({dates.first + cycles * days_per_cycle, dates.last});

    if (cycles == 0) {
      return in_rest;
    }
    return cycles * by_year({dates.first, dates.first + days_per_cycle - 1}) + in_rest;
  }

 private:
  // The calendar repeats every 400 years, weekdays and all.
  static constexpr std::int64_t days_per_cycle = 146'097;

  std::int64_t by_year(DateRange dates) {
    std::int64_t count = 0;

    for (int number = to_civil(dates.first).year; dates.size() > 0; ++number) {
      const DateRange year{first_of_month(number, 1), first_of_month(number + 1, 1) - 1};
      const DateRange part{dates.first, std::min(dates.last, year.last)};

      count += part == year ? in_whole_year(year) : by_month(part);
      dates.first = year.last + 1;
    }
    return count;
  }

  std::int64_t in_whole_year(DateRange year) {
    std::optional<std::int64_t>& count = by_kind_of_year_[year.size() - 365][weekday(year.first)];
    if (!count) {
      count = by_month(year);
    }
    return *count;
  }

  std::int64_t by_month(DateRange dates) const {
    std::int64_t count = 0;

    while (dates.size() > 0) {
      const CronMonth month = month_of(dates.first);
      const std::int64_t length = std::min(dates.size(), month.first + month.length - dates.first);
      const MonthDays from_first = firing_days(cron_, month) >> (dates.first - month.first + 1);

      count += std::popcount(from_first & ((1U << length) - 1));
      dates.first += length;
    }
    return count;
  }

  const Cron& cron_;

  // Years of one length that start on one weekday are alike.
  std::array<std::array<std::optional<std::int64_t>, 7>, 2> by_kind_of_year_;
};

// The result is the days, on the cron's clock, that meet the times.
DateRange days_of(const Cron& cron, Instant from, Instant until) {
  // The calendar stops at some 30,000 years, and a cron is not read beyond 10,000.
  constexpr Day horizon = 3'000'000;

  return {std::max(-horizon, floor_divide(from + cron.offset, seconds_per_day)),
          std::min(horizon, floor_divide(until - 1 + cron.offset, seconds_per_day))};
}

Instant midnight_of(const Cron& cron, Day day) {
  return day * seconds_per_day - cron.offset;
}

// `visit` gets the midnight of each firing day that meets the times, while it returns true.
template <class Visit>
void visit_midnights(const Cron& cron, Instant from, Instant until, Visit visit) {
  const auto [first, last] = days_of(cron, from, until);

  for (Day day = first; day <= last;) {
    const CronMonth month = month_of(day);
    const MonthDays days = firing_days(cron, month);

    for (; day <= last && day < month.first + month.length; ++day) {
      if (has_bit(days, day - month.first + 1) && !visit(midnight_of(cron, day))) {
        return;
      }
    }
  }
}

void append_firings(std::vector<Instant>& out, const Cron& cron, Instant midnight, Instant from,
                    Instant until) {
  for (int hour = 0; hour < 24; ++hour) {
    for (int minute = 0; minute < 60 && has_bit(cron.hours, hour); ++minute) {
      const Instant time = midnight + hour * seconds_per_hour + minute * seconds_per_minute;
      if (has_bit(cron.minutes, minute) && from <= time && time < until) {
        out.push_back(time);
      }
    }
  }
}

}  // namespace

std::vector<Instant> Cron::between(Instant from, Instant until) const {
  std::vector<Instant> times;
  visit_midnights(*this, from, until, [&](Instant midnight) {
    append_firings(times, *this, midnight, from, until);
    return true;
  });
  return times;
}

std::int64_t Cron::count_between(Instant from, Instant until) const {
  const DateRange days = days_of(*this, from, until);
  if (days.size() <= 2) {
    return std::ssize(between(from, until));
  }

  const std::int64_t whole_days = FiringDayCounter(*this).count({days.first + 1, days.last - 1});
  return std::ssize(between(from, midnight_of(*this, days.first + 1))) +
         whole_days * std::popcount(hours) * std::popcount(minutes) +
         std::ssize(between(midnight_of(*this, days.last), until));
}

std::optional<Instant> Cron::first_between(Instant from, Instant until) const {
  std::vector<Instant> times;
  visit_midnights(*this, from, until, [&](Instant midnight) {
    append_firings(times, *this, midnight, from, until);
    return times.empty();
  });
  return times.empty() ? std::nullopt : std::optional(times.front());
}

}  // namespace pwc::time
