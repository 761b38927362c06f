// `run`, `tick` and `work` start jobs on this host, and have these in common. Each makes the
// process's one process::EventLoop, and so takes over the signals that ask it to stop.

#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/operations/waits.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::operations {

struct RunSettings {
  std::size_t slots = 1;

  // These two are as for a scheduler::Policy.
  store::Duration poll = std::chrono::seconds(1);
  bool backs_off = true;

  // This is for each run that its project sets no limit for. 0 is no limit.
  store::Duration time_limit{};
};

struct RunResult {
  scheduler::Tally tally;

  // A run failed or timed out, or a look for data failed.
  bool saw_trouble = false;

  // A worker stops its jobs only when it is interrupted a second time.
  bool was_interrupted = false;
  bool has_stopped_jobs = false;

  // So many unfinished runs were deleted meanwhile, or left their project.
  std::int64_t dropped_runs = 0;

  // These two are not worked out after an interrupt. The first says that runs could start, but
  // other ticks have all the slots.
  bool is_crowded_out = false;
  Waits waits;
};

}  // namespace pwc::operations
