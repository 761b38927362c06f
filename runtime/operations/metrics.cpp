#include "runtime/operations/metrics.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "runtime/alerts/lateness.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/run_changes.h"
#include "runtime/store/clocks.h"
#include "runtime/store/outbox.h"
#include "runtime/store/runtimes.h"

namespace pwc::operations {
namespace {

using MetricsByProject = std::map<store::ProjectId, ProjectMetrics>;

// Projects that have no name may have come from one path on different hosts, or from none.
std::string metric_label_of(const store::ProjectRecord& project, const MetricsByProject& earlier) {
  const std::string label = project.name.empty() ? project.source.path : project.name;
  const bool is_taken =
      std::ranges::any_of(earlier, [&](const auto& entry) { return entry.second.label == label; });

  return label.empty() || is_taken
             ? fmt::format("{}#{}", label, static_cast<std::int64_t>(project.id))
             : label;
}

ProjectMetrics first_metrics_of(const store::ProjectRecord& project, store::Store& store,
                                const MetricsByProject& earlier) {
  const time::Day last_date = store.last_date().value_or(0);

  return {.label = metric_label_of(project, earlier),
          .runs = store.count_runs(project.id, last_date - dates_of_counted_successes + 1),
          .last_tick = project.tick ? project.tick->last_tick : std::nullopt};
}

std::vector<ProjectMetrics> project_metrics(store::Store& store,
                                            const std::vector<store::Record>& abandoned,
                                            store::Time now) {
  scheduler::PlanCatalog catalog(store);
  const scheduler::JobTable& table = catalog.job_table();

  MetricsByProject projects;
  for (const store::ProjectRecord& project : table.projects()) {
    projects.emplace(project.id, first_metrics_of(project, store, projects));
  }

  const auto project_of = [&](const store::Record& record) -> ProjectMetrics& {
    return projects.at(table.job(record.job)->project);
  };

  for (const alerts::LateRun& late : alerts::late_runs(catalog, store, now)) {
    const bool is_backfill = std::ranges::all_of(late.misses, &alerts::Miss::is_history);
    project_of(late.record).late_runs += is_backfill ? 0 : 1;
  }
  for (const store::Record& record : abandoned) {
    ++project_of(record).abandoned_runs;
  }
  for (const store::JobRecord& job : table.jobs()) {
    projects.at(job.project).paused_jobs += job.is_paused && !job.has_left() ? 1 : 0;
  }
  for (scheduler::PoolUse& pool : scheduler::pool_uses(catalog, store)) {
    projects.at(pool.project).pools.push_back(std::move(pool));
  }

  std::vector<ProjectMetrics> list;
  for (auto& [id, project] : projects) {
    list.push_back(std::move(project));
  }
  return list;
}

std::vector<WorkerMetrics> worker_metrics(store::Store& store,
                                          const std::vector<store::Record>& running,
                                          store::Time now) {
  std::vector<WorkerMetrics> workers;

  for (const store::RuntimeRecord& runtime : store.runtimes().all()) {
    if (runtime.kind != store::RuntimeRecord::Kind::Worker || runtime.has_expired(now)) {
      continue;
    }

    const auto is_its_own = [&](const store::Record& record) {
      return record.progress.owner == runtime.owner;
    };
    workers.push_back({.host = runtime.host,
                       .name = runtime.name,
                       .is_alive = store.is_alive(runtime.owner),
                       .slots = runtime.slots,
                       .running = std::ranges::count_if(running, is_its_own),
                       .lease_age = store.lease_age(runtime.owner)});
  }
  return workers;
}

}  // namespace

Metrics metrics(const Context& context) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const store::Time now = store::wall_time();
  const std::vector<store::Record> running = store->running();

  // The leases come first, since they age while the transaction goes on seeing their old rows.
  std::vector<WorkerMetrics> workers = worker_metrics(*store, running, now);
  const std::vector<store::Record> abandoned = running_among(*store, running).lost;

  return {.time = now,
          .projects = project_metrics(*store, abandoned, now),
          .workers = std::move(workers),
          .undelivered_alerts = store->outbox().count_undelivered()};
}

}  // namespace pwc::operations
