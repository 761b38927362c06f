// Due times say when `pwc-run tick` has runs of job templates due, as a clock on the wall shows it.

#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "compiler/lower/jobs.h"

namespace pwc::backend::systemd {

// A run is due at each of the times on each of the days.
struct DueTimes {
  // The zone has the name that tzdata and systemd give it.
  std::string zone;

  time::DaySet days;

  // Nothing is known of the days outside the window.
  time::DateRange window;

  // The times are in seconds after midnight.
  std::set<std::int64_t> times;
};

// A coordinator's rhythm is taken to have no start and no end. One in minutes that does not repeat
// each week gets more times than it has.
std::vector<DueTimes> due_times(const plan::Plan& plan, const lower::Jobs& jobs,
                                const std::set<lower::TimingId>& timings);

}  // namespace pwc::backend::systemd
