#include "runtime/operations/runtimes.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "runtime/operations/lookup.h"
#include "runtime/operations/run_changes.h"
#include "runtime/scheduler/tick_range.h"
#include "runtime/scheduler/timing.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

using ServicesByProject = std::map<store::ProjectId, ProjectService>;

// One run stands for all that fall due at its time. The times are after `from`, up to `to`.
std::map<store::Time, plan::Run> runs_due_between(const plan::Plan& plan,
                                                  const store::TickPosition& tick, store::Time from,
                                                  store::Time to) {
  const time::DateRange dates{scheduler::open_dates(plan, from).first - 1,
                              scheduler::open_dates(plan, to).last};

  std::map<store::Time, plan::Run> runs;
  for (const plan::Run& run : plan::runs_on(plan, dates)) {
    const store::Time due = scheduler::due_time(plan, run);
    if (due > from && due <= to && !scheduler::is_before(tick.since, plan, run)) {
      runs.try_emplace(due, run);
    }
  }
  return runs;
}

// This is the longest that a due run waited to be registered, in the day up to `end`.
std::optional<store::Duration> longest_wait_for_tick(store::Store& store, const plan::Plan& plan,
                                                     const store::TickPosition& tick,
                                                     store::Time end) {
  std::vector<store::Time> due_times;
  std::vector<store::RunKey> keys;
  for (const auto& [due, run] : runs_due_between(plan, tick, end - std::chrono::days(1), end)) {
    due_times.push_back(due);
    keys.push_back(scheduler::key_of(plan, run));
  }

  const std::vector<std::optional<store::Record>> records = store.find_all(keys);
  std::optional<store::Duration> longest;

  for (std::size_t index = 0; index < records.size(); ++index) {
    const std::optional<store::Record>& record = records[index];
    if (record && record->progress.entered >= due_times[index]) {
      longest = std::max(longest.value_or(store::Duration(0)),
                         *record->progress.entered - due_times[index]);
    }
  }
  return longest;
}

// Ticks may come every minute or once a day, and the store has only the time of the last. So they
// count as stopped once a due run has waited for one clearly longer than runs usually do.
bool have_ticks_stopped(StatusReader& reader, const store::ProjectRecord& project) {
  constexpr store::Duration margin = std::chrono::minutes(10);
  constexpr store::Duration longest_silence = store::RuntimeRecord::lifetime;

  const store::TickPosition& tick = project.tick.value();
  const store::Time last_tick = tick.last_tick.value();
  const store::Duration silence = reader.now() - last_tick;
  if (silence <= margin || silence > longest_silence) {
    return silence > longest_silence;
  }

  const auto plan = reader.catalog().shared_plan(project.plan);
  const auto unserved = runs_due_between(*plan, tick, last_tick, reader.now() - margin);
  if (unserved.empty()) {
    return false;
  }

  // An outage or a rerun makes a day's wait too long, so the better of two days counts.
  const store::Duration waited = reader.now() - unserved.begin()->first;
  const auto is_longer_than_in_day_to = [&](store::Time end) {
    const auto longest = longest_wait_for_tick(reader.store(), *plan, tick, end);
    return longest && waited > *longest + margin;
  };
  return is_longer_than_in_day_to(last_tick) ||
         is_longer_than_in_day_to(last_tick - std::chrono::days(1));
}

ProjectService::Kind kind_of_service(StatusReader& reader, const store::ProjectRecord& project,
                                     bool has_workers) {
  using enum ProjectService::Kind;

  if (project.tick && project.tick->last_tick) {
    return have_ticks_stopped(reader, project) ? TicksStopped : Ticked;
  }
  return has_workers ? Workers : Unserved;
}

ServicesByProject idle_services(StatusReader& reader, bool has_workers) {
  const scheduler::JobTable& table = reader.catalog().job_table();
  const ProjectLabels labels = project_labels(table.projects());

  ServicesByProject services;
  for (const store::JobRecord& job : table.jobs()) {
    if (!job.has_left() && !services.contains(job.project)) {
      const store::ProjectRecord& project = table.project(job.project);

      services[job.project] = {job.project, labels.at(job.project),
                               kind_of_service(reader, project, has_workers),
                               project.tick ? project.tick->last_tick : std::nullopt};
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
