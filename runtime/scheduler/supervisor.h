// Keeps a scheduler's picture of a store fresh. When plans are deployed or runs are removed, it
// draws a new one, whose scheduler takes over the attempts that are under way. So `run`, `tick` and
// `worker` all start each run with its job's latest definition.

#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {

class Supervisor {
 public:
  // Takes on the runs, which are registered and of the release's plan, and those that the policy
  // takes. The release is null if there are none, and otherwise outlives this.
  Supervisor(Policy policy, Ports ports, const Release* release = nullptr,
             std::span<const plan::Run> runs = {});
  ~Supervisor();

  // These two are replaced by `step`.
  Scheduler& scheduler();
  const Graph& graph() const;

  void step();

  // How long to wait before the next step, if nothing happens until then.
  Duration pause() const;

  // The graph's assumptions that this has not given yet.
  std::span<const Assumption> take_assumptions();

 private:
  struct Picture;

  void notice_clock();
  void redraw();
  void try_to_redraw();
  void report_setback(const std::string& reason);

  Policy policy_;
  Ports ports_;
  const Release* release_;
  std::unique_ptr<Picture> picture_;

  Time last_step_;
  Time next_redraw_;
  bool is_redrawn_ = false;

  // It is reported once, however long it lasts.
  std::string setback_;
};

}  // namespace pwc::scheduler
