#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/observer.h"
#include "runtime/operations/plan_watcher.h"
#include "runtime/operations/running.h"

namespace pwc::operations {

struct WorkRequest {
  RunSettings settings;

  // If there are none, the worker has one node with the slots of the settings.
  std::vector<scheduler::WorkerNode> nodes;

  // A run's `exec_host` must be this. If it is empty, the name of this host counts.
  std::string host;

  std::optional<TickedPlan> follow;
  bool until_idle = false;
};

// This runs whatever is registered in the store, until it is asked to stop.
RunResult work(const Context& context, const WorkRequest& request, Observer& observer);

// This throws if the store or the plan would end `work` at once. It leaves nothing open.
void check_can_work(const Context& context, const WorkRequest& request);

}  // namespace pwc::operations
