#include "compiler/backend/oozie/instance_range.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <utility>

#include <fmt/core.h>

namespace pwc::backend::oozie {
namespace {

using Form = InstanceRange::Form;
using InstanceUnit = time::Recurrence::Unit;

constexpr std::int64_t half_day = time::seconds_per_day / 2;

// A dataset's instances are at midnight on the server's clock, or else at noon. No change of the
// clocks moves an action past both.
constexpr std::array<std::int64_t, 2> usual_zones{0, -half_day};

// In this zone, even an action late on the next day is on its run's date, and so in its month.
constexpr std::int64_t farthest_west = -time::seconds_per_day + time::seconds_per_minute;

constexpr std::int64_t max_listed_days = 400;

time::Day month_start(time::Day day) {
  return day - time::to_civil(day).day + 1;
}

std::int64_t months_between(time::Day earlier, time::Day later) {
  const time::CivilDate from = time::to_civil(earlier);
  const time::CivilDate to = time::to_civil(later);
  return (to.year - from.year) * 12 + to.month - from.month;
}

// This gives the days that Oozie makes of a range, or nothing where it fails the job.
std::optional<time::DateRange> days_selected(const InstanceRange& range, time::Instant nominal_time,
                                             ServerClock clock) {
  const time::Recurrence& instances = range.instances;
  if (range.form == Form::Dates) {
    return time::DateRange{range.from, range.to};
  }

  const std::int64_t current = instances.index_at(nominal_time);
  const std::int64_t last = current + range.to;
  std::int64_t first = std::max<std::int64_t>(0, current + range.from);

  if (range.form != Form::Current) {
    const time::Day today = instances.zone.day_at(nominal_time);
    const time::Day start = range.form == Form::FromDate
                                ? range.from
                                : time::add_months(month_start(today), range.from);

    first = start - clock.day_at(instances.origin);
    if (first < 0 || current < 0 || last < first) {
      return std::nullopt;
    }
  }

  if (current < 0 || last < first) {
    return time::DateRange{};
  }
  return time::DateRange{clock.day_at(instances.at(first)), clock.day_at(instances.at(last))};
}

// These are the ranges that give one run its days, the plainest first.
class Candidates {
 public:
  Candidates(const NeededDays& needed, std::size_t run, ServerClock clock)
      : needed_(needed), days_(needed.days[run]), time_(needed.nominal_times[run]), clock_(clock) {
    const bool is_daily = needed.date_unit == DateUnit::Day;

    for (const std::int64_t east : {usual_zones[0], usual_zones[1], farthest_west}) {
      if (is_daily) {
        add(1, InstanceUnit::Day, east);
      }
    }
    if (days_.size() == 1) {
      add_slower(is_daily);
    }

    if (days_.size() <= max_listed_days && !found.empty()) {
      found.push_back({found.front().instances, Form::Dates, days_.first, days_.last});
    }
  }

  std::vector<InstanceRange> found;

 private:
  void add_slower(bool is_daily) {
    for (const std::int64_t east : usual_zones) {
      if (is_daily) {
        add(7, InstanceUnit::Day, east);
      }
    }

    for (const std::int64_t months : {1, 3, 12}) {
      if (needed_.date_unit == DateUnit::Year && months != 12) {
        continue;
      }

      // Oozie miscounts from a day that some months lack. But where the 1st begins half a day
      // early, its path has the last day of the month before.
      if (time::to_civil(days_.first + 1).day == 1) {
        add(months, InstanceUnit::Month, half_day);
      }
      for (const std::int64_t east : usual_zones) {
        if (time::to_civil(days_.first).day <= 28) {
          add(months, InstanceUnit::Month, east);
        }
      }
    }
  }

  // An action that is before the initial instance gets no instance at all, and not only no earlier
  // ones. So a dataset may have to start long before its data does.
  void add(std::int64_t count, InstanceUnit unit, std::int64_t east) {
    if (std::abs(clock_.offset + east) >= time::seconds_per_day) {
      return;
    }

    const time::Day local_day = days_.first + (east > 0 ? 1 : 0);
    const time::Recurrence through{clock_.start_of(local_day) - east, count, unit,
                                   clock_.zone(east)};
    const auto from_day = [&](time::Day day) {
      time::Recurrence instances = through;
      instances.origin = through.at(through.index_at(clock_.start_of(day) - 1) + 1);
      return instances;
    };

    const time::Recurrence instances = from_day(std::max(needed_.first_day, earliest_day));
    if (instances.origin > needed_.nominal_times.front()) {
      add_forms(from_day(earliest_day));
    }
    add_forms(instances);
  }

  void add_forms(const time::Recurrence& instances) {
    const std::int64_t first = instances.index_at(clock_.start_of(days_.first + 1) - 1);
    const std::int64_t from = first - instances.index_at(time_);
    const std::int64_t to = from + days_.size() - 1;
    found.push_back({instances, Form::Current, from, to});

    if (instances.unit != InstanceUnit::Day || instances.count != 1) {
      return;
    }
    if (month_start(days_.first) == days_.first) {
      const std::int64_t months = months_between(instances.zone.day_at(time_), days_.first);
      found.push_back({instances, Form::FromMonth, months, to});
    }
    found.push_back({instances, Form::FromDate, days_.first, to});
  }

  const NeededDays& needed_;
  time::DateRange days_;
  time::Instant time_;
  ServerClock clock_;
};

std::vector<std::size_t> runs_served(const InstanceRange& range, const NeededDays& needed,
                                     const std::vector<std::size_t>& runs, ServerClock clock) {
  std::vector<std::size_t> served;
  for (const std::size_t run : runs) {
    if (days_selected(range, needed.nominal_times[run], clock) == needed.days[run]) {
      served.push_back(run);
    }
  }
  return served;
}

// The run in the middle is the least likely to be cut short by an end of the calendar.
std::optional<std::size_t> typical_run(const NeededDays& needed, std::vector<std::size_t> runs) {
  std::erase_if(runs, [&](std::size_t run) { return needed.days[run].size() == 0; });
  return runs.empty() ? std::nullopt : std::optional(runs[runs.size() / 2]);
}

std::string current_call(std::int64_t instance) {
  return fmt::format("${{coord:current({})}}", instance);
}

}  // namespace

std::vector<Markup> InstanceRange::elements(ServerClock clock) const {
  std::vector<Markup> listed;
  std::string start = current_call(from);

  switch (form) {
    case Form::Current:
      if (from == to) {
        return {{"instance", start}};
      }
      break;
    case Form::FromMonth:
      start = fmt::format("${{coord:endOfMonths({})}}", from - 1);
      break;
    case Form::FromDate:
      start = fmt::format("${{coord:absolute('{}')}}",
                          clock.format(instances.at(from - clock.day_at(instances.origin))));
      break;
    case Form::Dates:
      for (time::Day day = from; day <= to; ++day) {
        listed.push_back({"instance", clock.format(clock.start_of(day))});
      }
      return listed;
  }
  return {{"start-instance", start}, {"end-instance", current_call(to)}};
}

std::optional<std::vector<RunGroup>> group_runs(const NeededDays& needed, ServerClock clock,
                                                std::size_t limit) {
  std::vector<RunGroup> groups;
  std::vector<std::size_t> left(needed.runs.size());
  std::iota(left.begin(), left.end(), 0);

  while (!left.empty()) {
    RunGroup group;
    std::vector<std::size_t> served = left;

    if (const std::optional<std::size_t> run = typical_run(needed, left)) {
      served.clear();
      for (const InstanceRange& range : Candidates(needed, *run, clock).found) {
        if (served.size() == left.size()) {
          break;
        }
        if (auto more = runs_served(range, needed, left, clock); more.size() > served.size()) {
          served = std::move(more);
          group.range = range;
        }
      }
    }
    if (served.empty() || groups.size() == limit) {
      return std::nullopt;
    }

    for (const std::size_t run : served) {
      group.days.insert(needed.runs[run].day);
    }
    groups.push_back(std::move(group));
    std::erase_if(left, [&](std::size_t run) { return std::ranges::binary_search(served, run); });
  }
  return groups;
}

std::optional<InstanceRange> own_day(const time::DaySet& days, std::int64_t delay,
                                     const time::Zone& zone, ServerClock clock) {
  const time::Day first = days.extent().first;

  for (const std::int64_t east : usual_zones) {
    const auto days_back = [&](time::Day day) {
      return day - clock.day_at(zone.to_instant(day * time::seconds_per_day + delay) + east);
    };
    const std::int64_t back = days_back(first);

    if (std::ranges::all_of(days.days(), [&](time::Day day) { return days_back(day) == back; })) {
      const time::Instant origin = clock.start_of(std::min(first, first - back)) - east;
      return InstanceRange{
          {origin, 1, InstanceUnit::Day, clock.zone(east)}, Form::Current, back, back};
    }
  }
  return std::nullopt;
}

std::string date_expression(const InstanceRange& own, ServerClock clock) {
  const bool is_at_noon = own.instances.zone != clock.zone();

  std::string time = "coord:nominalTime()";
  if (is_at_noon || own.to != 0) {
    time = fmt::format("coord:dateOffset({}, {}, '{}')", time,
                       is_at_noon ? own.to * 24 - 12 : own.to, is_at_noon ? "HOUR" : "DAY");
  }
  return fmt::format("${{coord:formatTime({}, 'yyyy-MM-dd')}}", time);
}

}  // namespace pwc::backend::oozie
