#include "runtime/time/recurrence.h"

#include <algorithm>

namespace pwc::time {
namespace {

// These limits are far enough for any calendar, and near enough that no sum overflows.
constexpr std::int64_t max_amount = std::int64_t{1} << 36;
constexpr Instant max_instant = std::int64_t{1} << 39;

// A day is 24 hours, corrected by the change of offset unless that lands on another date.
Instant add_days(Instant time, std::int64_t days, const Zone& zone) {
  const Instant elapsed = time + days * seconds_per_day;
  const std::int64_t correction = zone.offset_at(time) - zone.offset_at(elapsed);
  if (correction == 0) {
    return elapsed;
  }

  const bool keeps_date = zone.day_at(elapsed + correction) == zone.day_at(time) + days;
  return keeps_date ? elapsed + correction : elapsed;
}

// A time that the clocks skip moves forward, and one that they repeat is the later.
Instant add_local_months(Instant time, std::int64_t months, const Zone& zone) {
  const WallTime wall = zone.to_wall(time);
  const Day day = add_months(floor_divide(wall, seconds_per_day), months);
  const WallTime moved = day * seconds_per_day + floor_modulo(wall, seconds_per_day);
  if (zone.fixed_offset()) {
    return zone.to_instant(moved);
  }

  const absl::TimeZone::TimeInfo candidates = zone.rules().At(absl::CivilSecond(1970) + moved);
  return absl::ToUnixSeconds(std::max(candidates.pre, candidates.post));
}

std::int64_t mean_seconds(Recurrence::Unit unit) {
  constexpr std::int64_t mean_month = 2'629'746;

  if (unit == Recurrence::Unit::Minute) {
    return seconds_per_minute;
  }
  return unit == Recurrence::Unit::Day ? seconds_per_day : mean_month;
}

}  // namespace

Instant advance(Instant time, std::int64_t amount, Recurrence::Unit unit, const Zone& zone) {
  amount = std::clamp(amount, -max_amount, max_amount);

  if (amount == 0 || unit == Recurrence::Unit::Minute) {
    return time + amount * seconds_per_minute;
  }
  if (unit == Recurrence::Unit::Day) {
    return add_days(time, amount, zone);
  }
  return add_local_months(time, amount, zone);
}

Instant Recurrence::at(std::int64_t index) const {
  const std::int64_t max_index = max_amount / count;
  return advance(origin, std::clamp(index, -max_index, max_index) * count, unit, zone);
}

std::int64_t Recurrence::index_at(Instant time) const {
  time = std::clamp(time, -max_instant, max_instant);

  // Months and clock changes put the estimate out by one at most.
  const std::int64_t estimate = floor_divide(time - origin, count * mean_seconds(unit));
  if (at(estimate) > time) {
    return estimate - 1;
  }
  return at(estimate + 1) <= time ? estimate + 1 : estimate;
}

}  // namespace pwc::time
