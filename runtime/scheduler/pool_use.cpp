#include "runtime/scheduler/pool_use.h"

#include <functional>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "runtime/scheduler/pools.h"
#include "runtime/support/first_few.h"

namespace pwc::scheduler {

std::vector<PoolUse> pool_uses(PlanCatalog& catalog, store::Store& store) {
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

  for (const Record& record : uses.empty() ? std::vector<Record>() : store.waiting()) {
    for (const PoolId id : pools.matching(record)) {
      if (const auto use = uses.find(id); use != uses.end()) {
        ++use->second.waiting;
      }
    }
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
