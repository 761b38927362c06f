// When the runs of job templates are due under `pwc-run tick`, as a clock on the wall shows it.

#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "compiler/lower/jobs.h"

namespace pwc::backend::systemd {

// Each of the times on each of the days.
struct DueTimes {
  // As tzdata and systemd name it.
  std::string zone;

  time::DaySet days;

  // Outside it, nothing is known of the days.
  time::DateRange window;

  // Seconds after midnight.
  std::set<std::int64_t> times;
};

// A coordinator's rhythm is taken to have no start and no end. One in minutes that does not repeat
// each week gets more times than it has.
std::vector<DueTimes> due_times(const plan::Plan& plan, const lower::Jobs& jobs,
                                const std::set<lower::TimingId>& timings);

}  // namespace pwc::backend::systemd
