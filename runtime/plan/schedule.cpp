#include "runtime/plan/schedule.h"

#include <algorithm>

namespace pwc::plan {
namespace {

std::vector<Moment> runs_of(const Daily& daily, DateRange dates, const Zone& zone) {
  std::vector<Moment> runs;

  for (std::optional<Day> day = daily.days.at_or_after(dates.first); day && *day <= dates.last;
       day = daily.days.at_or_after(*day + 1)) {
    runs.push_back({*day, zone.to_instant(*day * seconds_per_day + daily.time_of_day)});
  }
  return runs;
}

std::vector<Moment> runs_of(const Periodic& periodic, DateRange dates, const Zone& zone) {
  const Instant from = zone.to_instant(dates.first * seconds_per_day);
  const Instant until = std::min(periodic.end, zone.to_instant((dates.last + 1) * seconds_per_day));
  std::vector<Moment> runs;

  for (auto index = std::max<std::int64_t>(0, periodic.recurrence.index_at(from - 1) + 1);;
       ++index) {
    const Instant time = periodic.recurrence.at(index);
    if (time >= until) {
      return runs;
    }
    runs.push_back({zone.day_at(time), time, index + 1});
  }
}

std::vector<Moment> runs_of(const Cron& cron, DateRange dates, const Zone& zone) {
  const Instant from = std::max(cron.start, zone.to_instant(dates.first * seconds_per_day));
  const Instant until = std::min(cron.end, zone.to_instant((dates.last + 1) * seconds_per_day));

  std::vector<Moment> runs;
  for (const Instant time : cron.between(from, until)) {
    const std::int64_t earlier =
        runs.empty() ? cron.count_between(cron.start, from) : runs.back().number;
    runs.push_back({zone.day_at(time), time, earlier + 1});
  }
  return runs;
}

DateRange extent_of(const Cron& cron, const Zone& zone) {
  return {zone.day_at(cron.start), zone.day_at(cron.end - 1)};
}

DateRange extent_of(const Daily& daily, const Zone& /*zone*/) {
  return daily.days.extent();
}

DateRange extent_of(const Periodic& periodic, const Zone& zone) {
  return {zone.day_at(periodic.recurrence.origin), zone.day_at(periodic.end - 1)};
}

}  // namespace

std::vector<Moment> runs_on(const Schedule& schedule, DateRange dates, const Zone& zone) {
  return std::visit([&](const auto& kind) { return runs_of(kind, dates, zone); }, schedule);
}

DateRange extent(const Schedule& schedule, const Zone& zone) {
  return std::visit([&](const auto& kind) { return extent_of(kind, zone); }, schedule);
}

}  // namespace pwc::plan
