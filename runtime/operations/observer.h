#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

#include "runtime/operations/waits.h"
#include "runtime/process/job_files.h"
#include "runtime/scheduler/registrar.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::operations {

// This says what a runtime was doing when it could not register runs. Its jobs go on.
enum class FailedTick : std::uint8_t {
  Polling,    // A tick was taking on more runs, and tries again.
  Following,  // A worker was following its plan, and tries again.
  Replacing   // A tick was deploying a plan that has replaced its own, and starts nothing more.
};

// An observer is told what happens during `run`, `tick` and `work`, on the thread that called them.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void registered(const scheduler::Registration& /*registration*/) {}

  virtual void assumed(const Assumptions& /*assumptions*/) {}

  virtual void began_work(const std::string& /*host*/,
                          const std::vector<scheduler::WorkerNode>& /*nodes*/) {}

  // The change is committed. `files` knows where the run's logs are.
  virtual void changed(const store::Record& /*record*/, store::State /*previous*/,
                       const process::JobFiles& /*files*/) {}

  // This follows the changes of each of the scheduler's steps.
  virtual void stepped(const scheduler::Tally& /*tally*/) {}

  // This comes with the first interrupt only.
  virtual void interrupted() {}

  virtual void tick_failed(FailedTick /*tick*/, const std::exception& /*error*/) {}

  // The plan that a worker follows has no PBC runs after this date.
  virtual void plan_expired(time::Day /*last_date*/) {}

  // The summary is a line about runs that are late, or will be. Only one runtime is told of each.
  virtual void alerted(const std::string& /*summary*/) {}

  // The text is a line for a log, about trouble with the clock, the store, the host, a hook or the
  // delivery of an alert.
  virtual void warned(const std::string& /*text*/) {}

  // The text says why nothing is running, although nothing is wrong.
  virtual void noted(const std::string& /*text*/) {}
};

}  // namespace pwc::operations
