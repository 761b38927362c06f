#include "compiler/backend/systemd/due_times.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/time/cron_fields.h"

namespace pwc::backend::systemd {
namespace {

using time::floor_divide;
using time::floor_modulo;
using time::seconds_per_day;

// The cycle runs from 2000 to 2027, in which each date falls on each weekday.
constexpr time::DateRange solar_cycle{10957, 21183};

// systemd has no name for a fixed offset, so such times are given in UTC.
void add_at_offset(const DueTimes& local, std::int64_t offset, std::vector<DueTimes>& out) {
  std::map<std::int64_t, std::set<std::int64_t>> times_by_shift;
  for (const std::int64_t time : local.times) {
    times_by_shift[floor_divide(time - offset, seconds_per_day)].insert(
        floor_modulo(time - offset, seconds_per_day));
  }

  for (const auto& [shift, times] : times_by_shift) {
    out.push_back({"UTC", local.days.shifted(shift),
                   time::DateRange{local.window.first + shift, local.window.last + shift}, times});
  }
}

void add_in_zone(DueTimes local, const time::Zone& zone, std::vector<DueTimes>& out) {
  if (const std::optional<std::int64_t> offset = zone.fixed_offset()) {
    add_at_offset(local, *offset, out);
  } else {
    local.zone = zone.name();
    out.push_back(std::move(local));
  }
}

void add_cron(const time::Cron& cron, std::vector<DueTimes>& out) {
  DueTimes local{.days = time::days_of(cron, solar_cycle), .window = solar_cycle};

  for (const int hour : time::members_of(cron.hours)) {
    for (const int minute : time::members_of(cron.minutes)) {
      local.times.insert(hour * time::seconds_per_hour + minute * time::seconds_per_minute);
    }
  }
  add_at_offset(local, cron.offset, out);
}

// Minutes are elapsed time, whatever the coordinator's zone.
void add_minutes(const time::Recurrence& recurrence, std::vector<DueTimes>& out) {
  const std::int64_t step =
      std::gcd(recurrence.count * time::seconds_per_minute, 7 * seconds_per_day);
  const std::int64_t cycle_days = seconds_per_day % step == 0 ? 1 : 7;

  for (time::Day first = 0; first < cycle_days; ++first) {
    const auto is_like_first = [&](time::Day day) { return day % cycle_days == first; };
    DueTimes due{"UTC", time::DaySet::where(solar_cycle, is_like_first), solar_cycle};

    for (std::int64_t time = floor_modulo(recurrence.origin - first * seconds_per_day, step);
         time < seconds_per_day; time += step) {
      due.times.insert(time);
    }
    if (!due.times.empty()) {
      out.push_back(std::move(due));
    }
  }
}

void add_days_or_months(const time::Recurrence& recurrence, std::vector<DueTimes>& out) {
  const time::WallTime origin = recurrence.zone.to_wall(recurrence.origin);
  const time::Day first = floor_divide(origin, seconds_per_day);
  const bool is_in_days = recurrence.unit == time::Recurrence::Unit::Day;
  const std::int64_t step = std::gcd(recurrence.count, is_in_days ? 7 : 12);

  DueTimes local{.window = {first, first + solar_cycle.size() - 1},
                 .times = {floor_modulo(origin, seconds_per_day)}};
  for (std::int64_t amount = 0;; amount += step) {
    const time::Day day = is_in_days ? first + amount : time::add_months(first, amount);
    if (day > local.window.last) {
      break;
    }
    local.days.insert(day);
  }
  add_in_zone(std::move(local), recurrence.zone, out);
}

// The templates of a PBC job share out its days, so they make a pattern only together.
class BatchTimes {
 public:
  explicit BatchTimes(const plan::Plan& plan) : plan_(plan) {}

  // `tick` takes no run before its date has begun. A start that no clock will see needs no timer.
  void add(const lower::Delay& delay) {
    const std::int64_t seconds = std::max<std::int64_t>(0, delay.seconds);
    const auto longest_for = [&](time::Day day) {
      return (plan_.dates.last + solar_cycle.size() - day) * seconds_per_day;
    };

    if (seconds <= longest_for(delay.days.extent().last)) {
      add(delay.days, seconds);
      return;
    }
    for (const time::Day day : delay.days.days()) {
      add(time::DaySet({day, day}), std::min(seconds, longest_for(day)));
    }
  }

  void move_to(std::vector<DueTimes>& out) {
    // Beyond this many, times of day follow no pattern worth the search, and share their days.
    constexpr std::size_t max_searches = 100;
    const bool is_irregular = by_time_.size() > max_searches;
    DueTimes all{.window = plan_.dates};

    for (auto& [time, due] : by_time_) {
      if (is_irregular) {
        all.days |= due.days;
        all.times.insert(time);
      } else {
        add_in_zone(std::move(due), plan_.zone, out);
      }
    }
    if (is_irregular) {
      add_in_zone(std::move(all), plan_.zone, out);
    }
  }

 private:
  void add(const time::DaySet& days, std::int64_t delay) {
    const std::int64_t shift = delay / seconds_per_day;
    const std::int64_t time = delay % seconds_per_day;
    const time::DateRange window{plan_.dates.first + shift, plan_.dates.last + shift};
    const auto [entry, is_new] = by_time_.try_emplace(time);
    DueTimes& due = entry->second;

    if (is_new) {
      due = {.window = window, .times = {time}};
    }
    due.window = {std::max(due.window.first, window.first), std::min(due.window.last, window.last)};
    due.days |= days.shifted(shift);
  }

  const plan::Plan& plan_;
  std::map<std::int64_t, DueTimes> by_time_;
};

}  // namespace

std::vector<DueTimes> due_times(const plan::Plan& plan, const lower::Jobs& jobs,
                                const std::set<lower::TimingId>& timings) {
  std::vector<DueTimes> all;
  BatchTimes batches(plan);

  for (const lower::TimingId id : timings) {
    const plan::Schedule& schedule = plan.schedules[jobs.timings[id].schedule];

    if (const auto* cron = std::get_if<time::Cron>(&schedule)) {
      add_cron(*cron, all);
    } else if (const auto* periodic = std::get_if<plan::Periodic>(&schedule)) {
      const bool is_in_minutes = periodic->recurrence.unit == time::Recurrence::Unit::Minute;
      (is_in_minutes ? add_minutes : add_days_or_months)(periodic->recurrence, all);
    }

    for (const lower::Delay& delay : jobs.timings[id].delays) {
      batches.add(delay);
    }
  }

  batches.move_to(all);
  return all;
}

}  // namespace pwc::backend::systemd
