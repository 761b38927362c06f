#include "runtime/scheduler/pool_use.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "runtime/scheduler/backfill.h"
#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/inputs.h"
#include "runtime/scheduler/pools.h"
#include "runtime/scheduler/ready_runs.h"
#include "runtime/scheduler/timing.h"
#include "runtime/support/first_few.h"

namespace pwc::scheduler {
namespace {

// These runs are in a pool with no room, and wait for neither the clock, an operator nor data.
std::vector<plan::Run> runs_at_full_pools(PlanCatalog& catalog, store::Store& store,
                                          const Pools& pools, Time now) {
  const auto is_full = [&](PoolId id) { return !pools.has_room(id, /*gives_way=*/true); };
  std::vector<plan::Run> runs;

  for (const Record& record : store.waiting()) {
    const bool is_at_pool = std::ranges::any_of(pools.matching(record), is_full) &&
                            !lacks_data(record.progress) && record.progress.retry_at <= now;
    const std::optional<plan::Run> run = is_at_pool ? catalog.run_of(record) : std::nullopt;

    if (run && !catalog.is_paused(*run) &&
        earliest_start(catalog.plan(*run), catalog.local(*run), Timing::StartTime) <= now) {
      runs.push_back(*run);
    }
  }
  return runs;
}

void fill_queues(std::map<PoolId, PoolUse>& uses, PlanCatalog& catalog, store::Store& store,
                 const Pools& pools, Time now) {
  History history(&store);
  Graph graph(catalog, history);
  std::map<Rank, NodeId> ready;

  for (const NodeId id : graph.select(runs_at_full_pools(catalog, store, pools, now))) {
    if (const Node& node = graph[id]; node.unmet_needs == 0) {
      const Rank rank(
          gives_way(catalog.plan(node.run), catalog.local(node.run), node.progress(), now),
          priority_of(graph, id), node.run.moment.day, node.run.moment.time,
          static_cast<std::uint64_t>(node.row));
      ready.emplace(rank, id);
    }
  }

  for (const auto& [rank, id] : ready) {
    const Record record = graph.record(id);
    const bool is_behind = std::get<bool>(rank);

    for (const PoolId pool : pools.matching(record)) {
      if (const auto use = uses.find(pool); use != uses.end() && !pools.has_room(pool, is_behind)) {
        use->second.queue.push_back(record.id);
      }
    }
  }
}

}  // namespace

std::vector<PoolUse> pool_uses(PlanCatalog& catalog, store::Store& store, Time now) {
  // Where the plans of a project differ on a pool, the one that came last speaks for it.
  std::map<std::pair<store::PlanId, store::ProjectId>, const JobRecord*, std::greater<>> plans;
  for (const JobRecord& job : catalog.job_table().jobs()) {
    if (!job.has_left()) {
      plans.try_emplace({job.plan, job.project}, &job);
    }
  }

  Pools pools(catalog.job_table(), &store);
  std::set<std::pair<store::ProjectId, std::string>> seen;
  std::map<PoolId, PoolUse> uses;

  for (const auto& [key, job] : plans) {
    for (const PoolId id : pools.all_of(*job, *catalog.shared_plan(job->plan))) {
      if (seen.emplace(pools.scope_of(*job), pools.name(id)).second) {
        uses[id] = pools.use_of(id);
      }
    }
  }

  const auto has_room = [&](const auto& use) {
    return pools.has_room(use.first, /*gives_way=*/true);
  };
  if (!std::ranges::all_of(uses, has_room)) {
    fill_queues(uses, catalog, store, pools, now);
  }

  std::vector<PoolUse> all;
  all.reserve(uses.size());
  for (auto& [id, use] : uses) {
    all.push_back(std::move(use));
  }
  return all;
}

std::string describe_wait(const PoolUse& pool) {
  std::string text = fmt::format("waits for a place in the pool `{}` of {}", pool.name, pool.size);

  if (!pool.holders.empty()) {
    text += ", held by " + support::first_few(pool.holders);
  }
  if (!pool.reserved_for.empty()) {
    text += ", with the next kept for " + support::first_few(pool.reserved_for);
  }
  return text;
}

}  // namespace pwc::scheduler
