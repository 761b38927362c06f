// How a JobRunner hands over an attempt that is more than a list of commands: a workflow.

#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "runtime/process/redactor.h"
#include "runtime/process/spawn.h"
#include "runtime/scheduler/ports.h"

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

  // Starts a process that is marked as the attempt's. The driver waits for it, and ends it.
  std::function<pid_t(Command, Streams)> spawn;

  // Is called once, and never from within a call of the driver.
  std::function<void(scheduler::Outcome)> on_end;
};

// Asks the driver to end early, and insists when called again.
using StopDriver = std::function<void()>;

using StartDriver = std::function<StopDriver(Assignment)>;

}  // namespace pwc::process
