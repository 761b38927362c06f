#pragma once

#include <cstdint>

#include "runtime/plan/plan.h"

namespace pwc::scheduler {

// Two runs have the same digest if they do the same, whichever plans they are from. That is a PBC
// run's commands, and an action's configuration, workflow and files. Schedules, needs, hooks,
// retries, the names of steps and places in the sources do not count.
//
// Stores hold these values, so a change to how they are made makes every attempt look outdated.
std::int64_t work_digest(const plan::Plan& plan, const plan::Run& run);

}  // namespace pwc::scheduler
