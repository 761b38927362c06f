// Times, zones and frequencies as Oozie writes them.

#pragma once

#include <cstdint>
#include <string>

#include "compiler/backend/oozie/markup.h"
#include "runtime/plan/schedule.h"

namespace pwc::backend::oozie {

// The server's processing zone. It reads times, URI templates and cron fields in no other.
struct Clock {
  // Seconds east of UTC.
  std::int64_t offset = 0;

  std::string format(plan::Instant time) const;

  plan::Day day_at(plan::Instant time) const {
    return plan::floor_divide(time + offset, plan::seconds_per_day);
  }

  plan::Instant start_of(plan::Day day) const { return day * plan::seconds_per_day - offset; }

  // With `east` seconds more. It is UTC itself where it can be.
  plan::Zone zone(std::int64_t east = 0) const;
};

std::string zone_name(const plan::Zone& zone);
std::string frequency_of(const plan::Recurrence& recurrence);

// A coordinator's `frequency`, `start` and `end`. The schedule is not `Daily`.
Attributes timetable_of(const plan::Schedule& schedule, Clock clock);

}  // namespace pwc::backend::oozie
