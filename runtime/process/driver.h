// A JobRunner hands a driver each attempt that is more than a list of commands: a workflow.

#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "runtime/process/keeper_pool.h"
#include "runtime/process/redactor.h"
#include "runtime/process/spawn.h"
#include "runtime/scheduler/services.h"

namespace pwc::process {

// The functions of an assignment are for the event loop's thread.
struct Assignment {
  scheduler::Attempt attempt;

  // Both are empty, and as private as the attempt's log.
  std::filesystem::path work_folder;
  std::filesystem::path step_logs;

  // Whatever renders a secret tells this.
  std::shared_ptr<Redactor> redactor;

  // The answer is false once the attempt has been stopped. What ends after that has no result.
  std::function<bool()> may_go_on;

  // This starts a command as the attempt's. Output that the streams leave out goes to the given
  // log. The driver waits for the report, also after a stop.
  std::function<std::shared_ptr<ProcessTree>(Command, Streams, const std::filesystem::path&,
                                             KeeperPool::OnReport)>
      start;

  // The driver reports here what it could not itself write to a log.
  std::function<void(const LostOutput&)> on_loss;

  // The end is reported once, and never from within a call of the driver.
  std::function<void(scheduler::Outcome)> on_end;
};

// A first call asks the driver to end early, and a second insists.
using StopDriver = std::function<void()>;

using StartDriver = std::function<StopDriver(Assignment)>;

}  // namespace pwc::process
