#include "runtime/plan/schedule.h"

#include <algorithm>

namespace pwc::plan {
namespace {

std::vector<Moment> runs_of(const Daily& daily, time::DateRange dates, const time::Zone& zone) {
  std::vector<Moment> runs;

  for (std::optional<time::Day> day = daily.days.at_or_after(dates.first);
       day && *day <= dates.last; day = daily.days.at_or_after(*day + 1)) {
    runs.push_back({*day, zone.to_instant(*day * time::seconds_per_day + daily.time_of_day)});
  }
  return runs;
}

std::vector<Moment> runs_of(const Periodic& periodic, time::DateRange dates,
                            const time::Zone& zone) {
  const time::Instant from = zone.to_instant(dates.first * time::seconds_per_day);
  const time::Instant until =
      std::min(periodic.end, zone.to_instant((dates.last + 1) * time::seconds_per_day));
  std::vector<Moment> runs;

  for (auto index = std::max<std::int64_t>(0, periodic.recurrence.index_at(from - 1) + 1);;
       ++index) {
    const time::Instant time = periodic.recurrence.at(index);
    if (time >= until) {
      return runs;
    }
    runs.push_back({zone.day_at(time), time, index + 1});
  }
}

std::vector<Moment> runs_of(const time::Cron& cron, time::DateRange dates, const time::Zone& zone) {
  const time::Instant from =
      std::max(cron.start, zone.to_instant(dates.first * time::seconds_per_day));
  const time::Instant until =
      std::min(cron.end, zone.to_instant((dates.last + 1) * time::seconds_per_day));

  std::vector<Moment> runs;
  for (const time::Instant time : cron.between(from, until)) {
    const std::int64_t earlier =
        runs.empty() ? cron.count_between(cron.start, from) : runs.back().number;
    runs.push_back({zone.day_at(time), time, earlier + 1});
  }
  return runs;
}

std::vector<Moment> runs_of(Unscheduled /*none*/, time::DateRange /*dates*/,
                            const time::Zone& /*zone*/) {
  return {};
}

time::DateRange extent_of(Unscheduled /*none*/, const time::Zone& /*zone*/) {
  return {};
}

time::DateRange extent_of(const time::Cron& cron, const time::Zone& zone) {
  return {zone.day_at(cron.start), zone.day_at(cron.end - 1)};
}

time::DateRange extent_of(const Daily& daily, const time::Zone& /*zone*/) {
  return daily.days.extent();
}

time::DateRange extent_of(const Periodic& periodic, const time::Zone& zone) {
  return {zone.day_at(periodic.recurrence.origin), zone.day_at(periodic.end - 1)};
}

}  // namespace

std::vector<Moment> runs_on(const Schedule& schedule, time::DateRange dates,
                            const time::Zone& zone) {
  return std::visit([&](const auto& kind) { return runs_of(kind, dates, zone); }, schedule);
}

time::DateRange extent(const Schedule& schedule, const time::Zone& zone) {
  return std::visit([&](const auto& kind) { return extent_of(kind, zone); }, schedule);
}

}  // namespace pwc::plan
