#include "compiler/backend/oozie/calendar.h"

#include <array>
#include <bit>
#include <utility>

namespace pwc::backend::oozie {
namespace {

using time::Day;
using RecurrenceUnit = time::Recurrence::Unit;

constexpr auto month_steps = std::to_array<std::int64_t>({1, 2, 3, 4, 6, 12, 24, 48});

// The gaps to this many of the next days are tried as steps.
constexpr int max_day_steps = 64;

// A cron's fields are read off a season of the calendar, a leap cycle, and then all of it.
constexpr auto horizons = std::to_array<std::int64_t>({92, 1461, 1'000'000});

// A cron can pick days by these fields. Only the first two take a list.
enum class Field : std::uint8_t { Weekday, DayOfMonth, DaysBeforeLast, NthWeekday, LastWeekday };

constexpr std::array all_fields{Field::Weekday, Field::DayOfMonth, Field::DaysBeforeLast,
                                Field::NthWeekday, Field::LastWeekday};

// A cron sees only this much of a day.
struct CronDay {
  // This number stands for a value that the field cannot be given.
  static constexpr int no_value = 63;

  int month = 0;
  std::array<int, all_fields.size()> values{};

  explicit CronDay(Day day) {
    const time::CivilDate date = time::to_civil(day);
    const int weekday = time::weekday(day);
    const int left = time::days_in_month(date.year, date.month) - date.day;

    month = date.month;
    values = {weekday, date.day, left < 28 ? left : no_value, weekday + 7 * ((date.day - 1) / 7),
              left < 7 ? weekday : no_value};
  }

  std::uint64_t bit(Field field) const {
    return std::uint64_t{1} << values[static_cast<std::size_t>(field)];
  }
};

struct CronPattern {
  Field field = Field::Weekday;
  std::uint16_t months = 0;
  std::uint64_t values = 0;

  // Weekdays may stand beside days of the month, and the cron then fires on the days of either.
  std::uint64_t weekdays_too = 0;

  bool fires(const CronDay& day) const {
    const std::uint64_t picked =
        (values & day.bit(field)) | (weekdays_too & day.bit(Field::Weekday));
    return ((months >> day.month) & 1) != 0 && picked != 0;
  }

  time::Cron to_cron() const {
    time::Cron cron{.months = months};
    const int only = std::countr_zero(values);

    if (field == Field::DayOfMonth) {
      cron.days = static_cast<std::uint32_t>(values);
      cron.weekdays = static_cast<std::uint8_t>(weekdays_too);
    } else if (field == Field::DaysBeforeLast) {
      cron.days_before_last = static_cast<std::uint8_t>(only);
    } else if (field == Field::NthWeekday) {
      cron.weekdays = static_cast<std::uint8_t>(1U << (only % 7));
      cron.week = static_cast<std::int8_t>(only / 7 + 1);
    } else {
      cron.weekdays = static_cast<std::uint8_t>(values);
      cron.week = field == Field::LastWeekday ? time::Cron::last_week : time::Cron::every_week;
    }
    return cron;
  }
};

// The fitter takes the first day that is left, and the schedule from there that covers most, until
// none is left. Its days are those of the actions, in the zone.
class ScheduleFitter {
 public:
  // `is_in_order` admits no schedule that passes over a day that is left. That suits a pattern with
  // exceptions, and the other way suits several patterns at once.
  ScheduleFitter(time::DaySet days, std::int64_t time_of_day, const time::Zone& zone,
                 ServerClock clock, bool is_in_order)
      : left_(std::move(days)),
        extent_(left_.extent()),
        time_of_day_(time_of_day),
        zone_(zone),
        clock_(clock),
        is_in_order_(is_in_order) {}

  std::optional<std::vector<plan::Schedule>> cover(std::size_t limit) {
    std::vector<plan::Schedule> schedules;

    while (!left_.empty() && schedules.size() < limit) {
      first_ = left_.extent().first;
      best_days_.clear();
      try_frequencies();

      // A cron does not follow the clocks when they change.
      if (std::ssize(best_days_) < left_.size() &&
          zone_.is_steady(time_of(first_), time_of(extent_.last))) {
        try_crons();
      }

      time::DaySet covered;
      for (const Day day : best_days_) {
        covered.insert(day);
      }
      left_ -= covered;
      schedules.push_back(best_);
    }
    return left_.empty() ? std::optional(schedules) : std::nullopt;
  }

 private:
  time::Instant time_of(Day day) const {
    return zone_.to_instant(day * time::seconds_per_day + time_of_day_);
  }

  // The margin keeps an action before the end even if a change of the clocks makes it an hour late.
  time::Instant end_after(Day last) const { return time_of(last) + 2 * time::seconds_per_hour; }

  // The next day of a schedule is added, unless the schedule has to end before it.
  bool extend(std::vector<Day>& days, Day next) const {
    const bool fits = is_in_order_ && !days.empty() ? left_.at_or_after(days.back() + 1) == next
                                                    : left_.contains(next);
    if (fits) {
      days.push_back(next);
    }
    return fits;
  }

  void try_frequencies() {
    try_frequency(1, RecurrenceUnit::Day);

    std::optional<Day> next = left_.at_or_after(first_ + 2);
    for (int count = 0; next && count < max_day_steps; ++count) {
      try_frequency(*next - first_, RecurrenceUnit::Day);
      next = left_.at_or_after(*next + 1);
    }
    for (const std::int64_t step : month_steps) {
      try_frequency(step, RecurrenceUnit::Month);
    }
  }

  void try_frequency(std::int64_t step, RecurrenceUnit unit) {
    const auto day_at = [&](std::int64_t index) {
      return unit == RecurrenceUnit::Day ? first_ + index * step
                                         : time::add_months(first_, index * step);
    };

    // A start that the clocks skip would give its wrong time of day to every later action.
    const bool is_skipped =
        zone_.to_wall(time_of(first_)) != first_ * time::seconds_per_day + time_of_day_;

    std::vector<Day> days{first_};
    while (!is_skipped && extend(days, day_at(std::ssize(days)))) {
    }

    if (days.size() > best_days_.size()) {
      best_ = plan::Periodic{{time_of(first_), step, unit, zone_}, end_after(days.back())};
      best_days_ = std::move(days);
    }
  }

  void try_crons() {
    const Day shift = clock_.day_at(time_of(first_)) - first_;
    if (cron_days_.empty() || shift != cron_shift_) {
      cron_shift_ = shift;
      cron_days_.clear();
      for (Day day = extent_.first; day <= extent_.last; ++day) {
        cron_days_.emplace_back(day + shift);
      }
    }

    for (const Field field : all_fields) {
      for (const std::int64_t horizon : horizons) {
        if (cron_day(first_).bit(field) >> CronDay::no_value == 0) {
          try_field(field, std::min(extent_.last, first_ + horizon));
        }
      }
    }
    try_both_fields();
  }

  void try_both_fields() {
    CronPattern pattern{Field::DayOfMonth, 0b1'1111'1111'1110, 0xffff'fffe, 0b111'1111};

    for (Day day = first_; day <= extent_.last; ++day) {
      if (!left_.contains(day)) {
        pattern.values &= ~cron_day(day).bit(Field::DayOfMonth);
        pattern.weekdays_too &= ~cron_day(day).bit(Field::Weekday);
      }
    }
    if (pattern.fires(cron_day(first_))) {
      try_pattern(pattern);
    }
  }

  // The first try keeps the first day's month and takes all the values that it can. The second goes
  // the other way round.
  void try_field(Field field, Day last) {
    const CronDay& first = cron_day(first_);
    const bool takes_list = field == Field::Weekday || field == Field::DayOfMonth;

    std::array<std::uint64_t, 13> barred{};
    std::uint64_t seen = 0;
    for (Day day = first_; day <= last; ++day) {
      (left_.contains(day) ? seen : barred[cron_day(day).month]) |= cron_day(day).bit(field);
    }

    const std::uint64_t wanted = takes_list ? seen : first.bit(field);
    for (const std::uint64_t kept : {wanted & ~barred[first.month], first.bit(field)}) {
      CronPattern pattern{field, 0, wanted};

      for (int month = 1; month <= 12; ++month) {
        if ((barred[month] & kept) == 0) {
          pattern.months |= 1U << month;
          pattern.values &= ~barred[month];
        }
      }
      if (pattern.fires(first)) {
        try_pattern(pattern);
      }
    }
  }

  void try_pattern(const CronPattern& pattern) {
    std::vector<Day> days;
    for (Day day = first_; day <= extent_.last; ++day) {
      if (pattern.fires(cron_day(day)) && !extend(days, day)) {
        break;
      }
    }
    if (days.size() <= best_days_.size()) {
      return;
    }

    time::Cron cron = pattern.to_cron();
    cron.offset = static_cast<std::int32_t>(clock_.offset);
    cron.start = time_of(first_);
    cron.end = end_after(days.back());

    const std::int64_t seconds =
        time::floor_modulo(cron.start + cron.offset, time::seconds_per_day);
    cron.hours = 1U << (seconds / time::seconds_per_hour);
    cron.minutes = std::uint64_t{1} << (seconds / time::seconds_per_minute % 60);

    best_ = cron;
    best_days_ = std::move(days);
  }

  const CronDay& cron_day(Day day) const { return cron_days_[day - extent_.first]; }

  time::DaySet left_;
  time::DateRange extent_;
  std::int64_t time_of_day_;
  const time::Zone& zone_;
  ServerClock clock_;
  bool is_in_order_;

  // Each day of the extent is held as the day that its action has on the server's clock.
  std::vector<CronDay> cron_days_;
  Day cron_shift_ = 0;

  Day first_ = 0;
  plan::Schedule best_;
  std::vector<Day> best_days_;
};

}  // namespace

std::optional<std::vector<plan::Schedule>> schedules_for(const time::DaySet& days,
                                                         std::int64_t delay, const time::Zone& zone,
                                                         ServerClock clock) {
  const time::DaySet action_days = days.shifted(delay / time::seconds_per_day);
  const auto cover = [&](bool is_in_order, std::size_t limit) {
    return ScheduleFitter(action_days, delay % time::seconds_per_day, zone, clock, is_in_order)
        .cover(limit);
  };

  const auto at_once = cover(false, max_coordinators);
  const auto in_order = cover(true, at_once ? at_once->size() - 1 : max_coordinators);
  return in_order ? in_order : at_once;
}

}  // namespace pwc::backend::oozie
