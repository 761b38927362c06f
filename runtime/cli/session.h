#pragma once

#include <functional>
#include <span>

#include "runtime/cli/commands.h"
#include "runtime/cli/progress.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::run_cli {

struct SessionResult {
  scheduler::Tally tally;
  bool saw_trouble = false;
  bool was_interrupted = false;
  bool has_dropped_runs = false;
};

// It is called before each step, for as long as the scheduler may start runs.
using BeforeStep = std::function<void(scheduler::Scheduler&, ProgressPrinter&)>;

// Joins a scheduler to this host, drives it until it is done, and says what still waits. The runs
// are of the release's plan, and are registered. Throws Failure if the scheduler had to give up.
SessionResult run_session(const Options& options, const scheduler::Policy& policy,
                          scheduler::Clock& clock, store::Store& store,
                          const scheduler::PlanVersion& version, std::span<const plan::Run> runs,
                          const BeforeStep& before_step = {});

}  // namespace pwc::run_cli
