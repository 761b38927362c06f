#pragma once

#include "runtime/plan/schedule.h"

namespace pwc::plan {

// A job with no schedule has this one when it is asked for: a single run, as the date begins.
inline Schedule once_on(time::Day date, const time::Zone& zone) {
  const time::Instant start = zone.to_instant(date * time::seconds_per_day);
  return Periodic{{start, 1, time::Recurrence::Unit::Day, zone}, start + 1};
}

}  // namespace pwc::plan
