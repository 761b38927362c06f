// What a scheduler needs to run jobs on this host.

#pragma once

#include <functional>

#include "runtime/cli/commands.h"
#include "runtime/cli/progress.h"
#include "runtime/process/job_runner.h"
#include "runtime/process/probe_set.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::run_cli {

struct HostPorts {
  // Gives the scheduler that answers are for.
  using Listener = std::function<scheduler::Scheduler&()>;

  // `log_clock` is as for a ProgressPrinter.
  HostPorts(const Options& options, process::EventLoop& loop, store::Store& store,
            const Listener& listener, scheduler::Clock* log_clock = nullptr);

  process::JobFiles files;
  ProgressPrinter printer;
  process::Warden warden;
  process::Notifier notifier;
  process::JobRunner runner;
  process::ProbeSet probe;
};

// Adds the slots, and where attempts run and leave their files.
scheduler::Policy on_this_host(scheduler::Policy policy, const Options& options);

}  // namespace pwc::run_cli
