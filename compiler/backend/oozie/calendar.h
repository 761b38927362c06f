// A PBC job may run on any set of days. A coordinator has one frequency, so it may take several.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/backend/oozie/time_format.h"

namespace pwc::backend::oozie {

// The limit is for one template of a job.
constexpr std::size_t max_coordinators = 100;

// Between them, the schedules have one action for each of `days` and no other, `delay` seconds on
// the wall clock after the day's start. There is no result if that takes over `max_coordinators`.
std::optional<std::vector<plan::Schedule>> schedules_for(const time::DaySet& days,
                                                         std::int64_t delay, const time::Zone& zone,
                                                         ServerClock clock);

}  // namespace pwc::backend::oozie
