#include "runtime/operations/runners.h"

#include <algorithm>
#include <map>

#include "runtime/operations/lookup.h"
#include "runtime/scheduler/job_table.h"
#include "runtime/store/clocks.h"
#include "runtime/store/runtimes.h"

namespace pwc::operations {

Runners runners_of(const Context& context, std::span<const store::Record> runs) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);
  const scheduler::JobTable job_table(*store);

  std::vector<store::ProjectId> projects;
  for (const store::Record& run : runs) {
    const store::JobRecord* job = job_table.job(run.job);
    if (job != nullptr && std::ranges::count(projects, job->project) == 0) {
      projects.push_back(job->project);
    }
  }
  return runners_of(*store, projects);
}

Runners runners_of(store::Store& store, std::span<const store::ProjectId> projects) {
  Runners runners;
  std::map<store::ProjectId, store::Time> ticks;

  for (const store::RuntimeRecord& runtime : store.runtimes().all()) {
    if (runtime.kind == store::RuntimeRecord::Kind::Worker) {
      runners.live_workers += store.is_alive(runtime.owner) ? 1 : 0;
    } else if (!runtime.has_expired(store::wall_time())) {
      ticks[runtime.project] = std::max(ticks[runtime.project], runtime.seen);
    }
  }

  for (const store::ProjectId project : projects) {
    if (!ticks.contains(project)) {
      return {runners.live_workers, std::nullopt};
    }
    runners.last_tick = std::min(runners.last_tick.value_or(store::Time::max()), ticks[project]);
  }
  return runners;
}

}  // namespace pwc::operations
