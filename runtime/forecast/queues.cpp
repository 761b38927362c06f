#include "runtime/forecast/queues.h"

#include <algorithm>

namespace pwc::forecast {

Queues::Queues(const Simulation& simulation)
    : graph_(simulation.graph()), pools_(graph_.catalog().job_table(), nullptr) {
  for (const NodeId id : simulation.successes()) {
    const store::Progress& progress = graph_[id].progress();
    if (!progress.started || !progress.finished) {
      continue;
    }

    for (const Limit& limit : limits_of(id)) {
      Use& use = uses_[limit];
      use.starts.push_back(*progress.started);
      use.finishes.push_back(*progress.finished);
    }
  }

  for (auto& [limit, use] : uses_) {
    std::ranges::sort(use.starts);
    std::ranges::sort(use.finishes);
  }
}

// If a limit was reached until the run started, more slots would not have helped it.
Wait Queues::queue_of(NodeId id, Time ready) {
  const store::Progress& progress = graph_[id].progress();
  const Time start = progress.started.value_or(ready);

  for (const Limit& limit : limits_of(id)) {
    if (uses_.at(limit).just_before(start) >= limit.size) {
      return {limit.kind, limit.kind == Wait::Kind::Pool ? std::string(limit.name) : ""};
    }
  }

  // An action is created when it gets past its throttle.
  return {progress.created == start ? Wait::Kind::Coordinator : Wait::Kind::Slot};
}

std::vector<Queues::Limit> Queues::limits_of(NodeId id) {
  const scheduler::PlanCatalog& catalog = graph_.catalog();
  const plan::Run& run = graph_[id].run;
  std::vector<Limit> limits;

  if (const plan::Action* action = catalog.action(run);
      action != nullptr && action->controls.concurrency >= 0) {
    limits.push_back(
        {{}, Wait::Kind::Coordinator, catalog.job_name(run), action->controls.concurrency});
  }

  for (const scheduler::PoolId pool : pools_.members(pools_.of(catalog, run))) {
    limits.push_back({pools_.scope_of(catalog.job_record(run)), Wait::Kind::Pool, pools_.name(pool),
                      pools_.use_of(pool).size});
  }
  return limits;
}

std::int64_t Queues::Use::just_before(Time time) const {
  const auto count_before = [&](const std::vector<Time>& times) {
    return std::ranges::lower_bound(times, time) - times.begin();
  };
  return count_before(starts) - count_before(finishes);
}

}  // namespace pwc::forecast
