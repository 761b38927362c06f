// Times, zones and frequencies are written here in Oozie's forms.

#pragma once

#include <cstdint>
#include <string>

#include "compiler/backend/oozie/markup.h"
#include "runtime/plan/schedule.h"

namespace pwc::backend::oozie {

// The clock is the server's processing zone. Oozie reads times, URI templates and cron fields in no
// other.
struct ServerClock {
  // The offset is in seconds east of UTC.
  std::int64_t offset = 0;

  std::string format(time::Instant time) const;

  time::Day day_at(time::Instant time) const {
    return time::floor_divide(time + offset, time::seconds_per_day);
  }

  time::Instant start_of(time::Day day) const { return day * time::seconds_per_day - offset; }

  // The zone is `east` seconds further east than the server's, and is UTC itself where it can be.
  time::Zone zone(std::int64_t east = 0) const;
};

std::string zone_name(const time::Zone& zone);
std::string frequency_of(const time::Recurrence& recurrence);

// The attributes are a coordinator's `frequency`, `start` and `end`. The schedule is not `Daily`.
Attributes schedule_attributes(const plan::Schedule& schedule, ServerClock clock);

}  // namespace pwc::backend::oozie
