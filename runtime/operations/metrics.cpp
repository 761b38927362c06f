#include "runtime/operations/metrics.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/alerts/lateness.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/run_changes.h"
#include "runtime/store/clocks.h"
#include "runtime/store/outbox.h"

namespace pwc::operations {
namespace {

std::vector<ProjectMetrics> project_metrics(store::Store& store,
                                            const std::vector<store::Record>& abandoned,
                                            store::Time now) {
  scheduler::PlanCatalog catalog(store);
  const scheduler::JobTable& table = catalog.job_table();
  const ProjectLabels labels = project_labels(table.projects());
  const time::Day first_date = store.last_date().value_or(0) - dates_of_counted_successes + 1;

  std::map<store::ProjectId, ProjectMetrics> projects;
  for (const store::ProjectRecord& project : table.projects()) {
    projects[project.id] = {.label = labels.at(project.id),
                            .runs = store.count_runs(project.id, first_date),
                            .last_tick = project.tick ? project.tick->last_tick : std::nullopt};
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
  for (scheduler::PoolUse& pool : scheduler::pool_uses(catalog, store, now)) {
    projects.at(pool.project).pools.push_back(std::move(pool));
  }

  std::vector<ProjectMetrics> list;
  list.reserve(projects.size());
  for (auto& [id, project] : projects) {
    list.push_back(std::move(project));
  }
  return list;
}

}  // namespace

Metrics metrics(const Context& context) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const store::Time now = store::wall_time();
  const std::vector<store::Record> running = store->running();

  // The leases come first, since they age while the transaction goes on seeing their old rows.
  std::vector<WorkerStatus> workers = read_workers(*store, running, now);
  const std::vector<store::Record> abandoned = running_among(*store, running).lost;

  return {.time = now,
          .projects = project_metrics(*store, abandoned, now),
          .workers = std::move(workers),
          .undelivered_alerts = store->outbox().count_undelivered()};
}

}  // namespace pwc::operations
