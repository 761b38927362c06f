#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/pauses.h"
#include "runtime/operations/stored_job.h"
#include "runtime/time/zone.h"

namespace pwc::operations {

struct NextRequest {
  // This is a job's name, or the id of one of its runs.
  std::string job;

  std::size_t count = 5;

  // Unless it is empty, this time in ISO 8601 takes the place of the clock's.
  std::string now;
};

struct NextRun {
  std::string id;
  time::Day date = 0;
  store::Time due;

  // Only an action has a nominal time.
  std::optional<store::Time> nominal_time;
  std::optional<store::Time> deadline;

  // A run that is not registered yet has no state.
  std::optional<store::State> state;
};

struct NextRuns {
  store::JobRecord job;
  time::Zone zone;
  std::optional<Pause> pause;

  // These have yet to fall due, and the earliest comes first. A job that has left has none.
  std::vector<NextRun> runs;
};

NextRuns next_runs(const Context& context, const NextRequest& request);

// This is called within a transaction.
NextRuns next_runs_of(store::Store& store, const StoredJob& job, store::Time now,
                      std::size_t count);

}  // namespace pwc::operations
