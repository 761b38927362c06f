// How a JobRunner hands over an attempt that is more than a list of commands: a workflow.

#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "runtime/process/keeper_pool.h"
#include "runtime/process/redactor.h"
#include "runtime/process/spawn.h"
#include "runtime/scheduler/services.h"

namespace pwc::process {

// Its functions are for the event loop's thread.
struct Assignment {
  scheduler::Attempt attempt;

  // Both are empty, and as private as the attempt's log.
  std::filesystem::path work_folder;
  std::filesystem::path step_logs;

  // Whatever renders a secret tells this.
  std::shared_ptr<Redactor> redactor;

  // False once the attempt has been stopped. What ends after that has no result.
  std::function<bool()> may_go_on;

  // Starts a command as the attempt's. Output that the streams leave out goes to the given log.
  // The driver waits for the report, also after a stop.
  std::function<std::shared_ptr<ProcessTree>(Command, Streams, const std::filesystem::path&,
                                             KeeperPool::OnReport)>
      start;

  // For what the driver itself could not write to a log.
  std::function<void(const LostOutput&)> on_loss;

  // Is called once, and never from within a call of the driver.
  std::function<void(scheduler::Outcome)> on_end;
};

// Asks the driver to end early, and insists when called again.
using StopDriver = std::function<void()>;

using StartDriver = std::function<StopDriver(Assignment)>;

}  // namespace pwc::process
