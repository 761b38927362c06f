// Only a run's own runtime can end its processes, so a stop is a request that goes through the
// store. A run that is stopped fails, and is not tried again until it is rerun.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/effect.h"
#include "runtime/operations/run_selection.h"

namespace pwc::operations {

struct StopRequest {
  RunSelection runs;

  // The runtimes are given so long to end the attempts.
  store::Duration patience = std::chrono::seconds(15);

  bool is_dry_run = false;
  std::optional<Digest> shown;
};

struct StopResult {
  // These were running, or waited for a retry. They are as they were last seen, so one may still be
  // running, or have ended by itself.
  std::vector<store::Record> runs;

  // These were neither. Of the runs that are not named, only those that wait are here.
  std::vector<store::Record> left_alone;

  Digest digest{};
};

// The run has been asked to stop, and is still running.
bool is_ending(const store::Record& run);

StopResult stop(const Context& context, const StopRequest& request);

}  // namespace pwc::operations
