#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/reasons.h"
#include "runtime/operations/selection.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::operations {

struct SimulatedRun {
  std::string id;
  std::string job;
  time::Day date = 0;

  store::State state = store::State::Waiting;
  std::string note;
  std::optional<store::Time> started;
  std::optional<store::Time> finished;

  // If the run is left waiting for products, this is the first.
  std::optional<UnmetNeed> need;

  // With timings, these say how it would go if each run started once it was due and its data had
  // come. They are as in a forecast::ExpectedRun.
  std::optional<store::Time> deadline;
  std::optional<store::Time> expected_finish;
  std::optional<bool> is_late;
};

struct SimulatedTimes {
  // This is from the first start to the last finish. It is empty if no run's job has been timed.
  std::optional<store::Duration> length;

  // These have runs that start, and have never been timed. They are taken to need no time.
  std::vector<std::string> untimed_jobs;

  time::Zone zone;
};

struct Simulated {
  // The runs are in the order in which they start, and those that do not start come last.
  std::vector<SimulatedRun> runs;

  scheduler::Tally tally;

  // There are none without timings.
  std::optional<SimulatedTimes> times;
};

// This schedules the runs as `run` would, in a forecast::Simulation. Each takes a second, or as
// long as its job usually does in the store of `timings`, which is only read.
Simulated simulate(const Selection& selection, std::size_t slots,
                   const std::optional<store::Address>& timings = std::nullopt);

struct StoredSimulationRequest {
  // It names no plan file. The project is as for `chosen_projects`.
  Selection selection;
  std::string project;

  std::size_t slots = 1;

  // Jobs take as long as they do in the store.
  bool is_timed = false;
};

// This does the same with the plan that defines the jobs in the store. It is an error if several
// do.
Simulated simulate_stored(const Context& context, const StoredSimulationRequest& request);

}  // namespace pwc::operations
