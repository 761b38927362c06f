#pragma once

#include <vector>

#include "runtime/process/driver.h"
#include "runtime/process/event_loop.h"
#include "runtime/store/store.h"

namespace pwc::workflow {

// The result lets a JobRunner run coordinator actions. `mounts` come on top of the plan's.
process::StartDriver workflow_drivers(process::EventLoop& loop, store::Store& store,
                                      std::vector<plan::Mount> mounts);

}  // namespace pwc::workflow
