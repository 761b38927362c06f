#include "runtime/operations/runtimes.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "runtime/operations/lookup.h"
#include "runtime/operations/run_changes.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

using ServicesByProject = std::map<store::ProjectId, ProjectService>;

ProjectService::Kind kind_of_service(std::optional<store::Time> last_tick, bool has_workers,
                                     store::Time now) {
  using enum ProjectService::Kind;

  if (last_tick) {
    return now - *last_tick > longest_tick_interval ? TicksStopped : Ticked;
  }
  return has_workers ? Workers : Unserved;
}

ServicesByProject idle_services(StatusReader& reader, bool has_workers) {
  const scheduler::JobTable& table = reader.catalog().job_table();
  const ProjectLabels labels = project_labels(table.projects());

  ServicesByProject services;
  for (const store::JobRecord& job : table.jobs()) {
    if (!job.has_left() && !services.contains(job.project)) {
      const std::optional<store::TickPosition>& tick = table.project(job.project).tick;
      const std::optional<store::Time> last_tick = tick ? tick->last_tick : std::nullopt;

      services[job.project] = {job.project, labels.at(job.project),
                               kind_of_service(last_tick, has_workers, reader.now()), last_tick};
    }
  }

  for (store::RuntimeRecord& runtime : reader.store().runtimes().all()) {
    if (runtime.kind == store::RuntimeRecord::Kind::Tick && !runtime.has_expired(reader.now()) &&
        services.contains(runtime.project)) {
      services[runtime.project].ticks.push_back(std::move(runtime));
    }
  }
  return services;
}

}  // namespace

// Projects that have no name may have come from one path on different hosts, or from none.
ProjectLabels project_labels(std::span<const store::ProjectRecord> projects) {
  ProjectLabels labels;
  std::set<std::string> taken{""};

  for (const store::ProjectRecord& project : projects) {
    std::string label = project.name.empty() ? project.source.path : project.name;
    if (taken.contains(label)) {
      label += fmt::format("#{}", static_cast<std::int64_t>(project.id));
    }

    taken.insert(label);
    labels.emplace(project.id, std::move(label));
  }
  return labels;
}

std::string_view name_of(ProjectService::Kind kind) {
  constexpr std::array names{"ticked", "ticks-stopped", "workers", "by-hand", "unserved"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<WorkerStatus> read_workers(store::Store& store, std::span<const store::Record> running,
                                       store::Time now) {
  std::vector<WorkerStatus> workers;

  for (const store::RuntimeRecord& runtime : store.runtimes().all()) {
    if (runtime.kind != store::RuntimeRecord::Kind::Worker || runtime.has_expired(now)) {
      continue;
    }

    workers.push_back({.record = runtime,
                       .is_alive = store.is_alive(runtime.owner),
                       .lease_age = store.lease_age(runtime.owner)});
    std::ranges::copy_if(
        running, std::back_inserter(workers.back().running),
        [&](const store::Record& record) { return record.progress.owner == runtime.owner; });
  }
  return workers;
}

Runtimes read_runtimes(StatusReader& reader) {
  std::vector<store::Record> running = reader.store().running();
  std::ranges::stable_sort(running, {},
                           [](const store::Record& record) { return record.progress.started; });

  Runtimes runtimes{read_workers(reader.store(), running, reader.now())};
  RunningRuns runs = running_among(reader.store(), running);
  runtimes.abandoned = std::move(runs.lost);

  ServicesByProject services =
      idle_services(reader, std::ranges::any_of(runtimes.workers, &WorkerStatus::is_alive));

  for (store::Record& record : runs.attended) {
    const auto is_its_worker = [&](const WorkerStatus& worker) {
      return worker.record.owner == record.progress.owner;
    };
    if (std::ranges::any_of(runtimes.workers, is_its_worker)) {
      continue;
    }

    const auto service = services.find(reader.catalog().job_table().job(record.job)->project);
    if (service != services.end() && record.progress.is_from_tick) {
      service->second.running.push_back(std::move(record));
      continue;
    }

    if (service != services.end() && service->second.kind == ProjectService::Kind::Unserved) {
      service->second.kind = ProjectService::Kind::ByHand;
    }
    runtimes.by_hand.push_back(std::move(record));
  }

  for (auto& [project, service] : services) {
    runtimes.projects.push_back(std::move(service));
  }
  return runtimes;
}

Runtimes list_runtimes(const Context& context) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  StatusReader reader(*store, store::wall_time());
  return read_runtimes(reader);
}

std::vector<PoolStatus> list_pools(const Context& context) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  scheduler::PlanCatalog catalog(*store);
  const ProjectLabels labels = project_labels(catalog.job_table().projects());

  std::vector<PoolStatus> pools;
  for (const scheduler::PoolUse& use : scheduler::pool_uses(catalog, *store, store::wall_time())) {
    pools.push_back({use, labels.at(use.project)});
  }
  return pools;
}

}  // namespace pwc::operations
