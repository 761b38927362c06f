// A schedule says when a job template has runs.

#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "runtime/plan/expression.h"
#include "runtime/time/cron.h"
#include "runtime/time/day_set.h"
#include "runtime/time/recurrence.h"

namespace pwc::plan {

enum class ScheduleId : std::uint32_t {};

// A PBC job runs once on each day of a calendar, at a target time in the project's zone.
struct Daily {
  time::DaySet days;

  // The time is in seconds after midnight.
  std::int32_t time_of_day = 0;

  // In a file that runs several times a day, the next target time is this many seconds later.
  // Otherwise the period is 0.
  std::int32_t period = 0;

  bool operator==(const Daily&) const = default;
};

// A coordinator with a frequency has its action k at index k - 1, up to but not including `end`.
struct Periodic {
  time::Recurrence recurrence;
  time::Instant end = 0;

  bool operator==(const Periodic&) const = default;
};

// A workflow that is started directly has no run on any date. It runs only when it is asked for.
struct Unscheduled {
  bool operator==(const Unscheduled&) const = default;
};

using Schedule = std::variant<Daily, Periodic, time::Cron, Unscheduled>;

// A run is listed if its date in `zone` is one of `dates`. The oldest comes first.
std::vector<Moment> runs_on(const Schedule& schedule, time::DateRange dates,
                            const time::Zone& zone);

// Every run falls within these dates, as they are told in `zone`.
time::DateRange extent(const Schedule& schedule, const time::Zone& zone);

}  // namespace pwc::plan
