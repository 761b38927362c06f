// When the runs of job templates are due under `pwc-run tick`, as a clock on the wall shows it.

#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::backend::systemd {

// All that a template's due times depend on. Thousands of templates share a few.
struct Timing {
  plan::ScheduleId schedule{};
  std::optional<plan::NumberId> start_after;

  auto operator<=>(const Timing&) const = default;
};

Timing timing_of(const plan::Job& job);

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
std::vector<DueTimes> due_times(const plan::Plan& plan, const std::set<Timing>& timings);

}  // namespace pwc::backend::systemd
