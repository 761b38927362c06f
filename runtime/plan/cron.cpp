#include "runtime/plan/cron.h"

#include <algorithm>
#include <bit>

namespace pwc::plan {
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

// Calls `visit` with the midnight of each firing day that meets the times, while it returns true.
template <class Visit>
void visit_midnights(const Cron& cron, Instant from, Instant until, Visit visit) {
  // The calendar stops at some 30,000 years, and a cron is not read beyond 10,000.
  constexpr Day horizon = 3'000'000;

  const Day first = std::max(-horizon, floor_divide(from + cron.offset, seconds_per_day));
  const Day last = std::min(horizon, floor_divide(until - 1 + cron.offset, seconds_per_day));

  for (Day day = first; day <= last;) {
    const CronMonth month = month_of(day);
    const MonthDays days = firing_days(cron, month);

    for (; day <= last && day < month.first + month.length; ++day) {
      if (has_bit(days, day - month.first + 1) && !visit(day * seconds_per_day - cron.offset)) {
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
  std::int64_t in_whole_days = 0;
  std::vector<Instant> at_the_ends;

  visit_midnights(*this, from, until, [&](Instant midnight) {
    if (from <= midnight && midnight + seconds_per_day <= until) {
      in_whole_days += std::popcount(hours) * std::popcount(minutes);
    } else {
      append_firings(at_the_ends, *this, midnight, from, until);
    }
    return true;
  });
  return in_whole_days + std::ssize(at_the_ends);
}

std::optional<Instant> Cron::first_between(Instant from, Instant until) const {
  std::vector<Instant> times;
  visit_midnights(*this, from, until, [&](Instant midnight) {
    append_firings(times, *this, midnight, from, until);
    return times.empty();
  });
  return times.empty() ? std::nullopt : std::optional(times.front());
}

}  // namespace pwc::plan
