// A scheduler works on a snapshot of its store. When plans are deployed or runs are removed, the
// reloader takes a new one, whose scheduler takes over the attempts that are under way. So `run`,
// `tick` and `worker` all start each run with its job's latest definition.

#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {

struct InitialRuns {
  // The runs are registered, and are of this version's plan. It may be null if there are none, and
  // otherwise outlives the reloader.
  const PlanVersion* version = nullptr;
  std::span<const plan::Run> runs;

  // If their registration has left this, the jobs need not be read a second time.
  JobTable job_table;
};

class SchedulerReloader {
 public:
  // This takes on the initial runs, and those that the policy takes.
  SchedulerReloader(Policy policy, Services services, InitialRuns initial);
  ~SchedulerReloader();

  // These two are replaced by `step`.
  Scheduler& scheduler();
  const Graph& graph() const;

  void step();

  // The next step can wait this long, if nothing happens until then.
  Duration pause() const;

  // Each of the graph's assumptions is given only once.
  std::span<const Assumption> take_assumptions();

 private:
  struct Snapshot;

  void notice_clock();
  void reload();
  void try_to_reload();
  void report_transient_error(const std::string& reason);

  Policy policy_;
  Services services_;
  const PlanVersion* version_;
  std::unique_ptr<Snapshot> snapshot_;

  Time last_step_;
  Time next_reload_;
  bool is_reloaded_ = false;

  // It is reported once, however long it lasts.
  std::string transient_error_;
};

}  // namespace pwc::scheduler
