// A tick under a wrong clock would run the future or forget the past, so the clock is held against
// the project's last tick.

#pragma once

#include <optional>

#include "runtime/plan/plan.h"
#include "runtime/scheduler/job_table.h"
#include "runtime/scheduler/notice.h"

namespace pwc::scheduler {

// The clock is behind if the last tick was later than now, by more than clocks usually differ.
bool is_clock_behind(const plan::Plan& plan, const store::TickPosition& position, store::Time now);

// This throws Refusal if the clock is behind, or further ahead than any outage lasts.
void require_plausible_clock(const plan::Plan& plan, const store::TickPosition& position,
                             store::Time now);

// There is one if the last tick was long ago.
std::optional<Notice> notice_of_pause(const plan::Plan& plan, const store::TickPosition& position,
                                      store::Time now);

// This takes back what a project's ticks registered for the times after now, so that those runs
// happen when they are due.
Notice rewind(const plan::Plan& plan, store::ProjectId id, JobTable& job_table, store::Time now,
              store::Store& store);

}  // namespace pwc::scheduler
