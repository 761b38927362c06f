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
};

struct Simulated {
  // The runs are in the order in which they start, and those that do not start come last.
  std::vector<SimulatedRun> runs;

  scheduler::Tally tally;
};

// This schedules the runs as `run` would, in a scheduler::Simulation. It touches no store.
Simulated simulate(const Selection& selection, std::size_t slots);

}  // namespace pwc::operations
