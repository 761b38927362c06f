// These say how a store's pools are used.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/scheduler/plan_catalog.h"

namespace pwc::scheduler {

struct PoolUse {
  store::ProjectId project{};
  std::string name;
  std::int64_t size = 0;

  // These are the ids of the runs that have a place.
  std::vector<std::string> holders;

  // Only backfills have kept these runs out, so the next free places are theirs.
  std::vector<std::string> reserved_for;

  // These runs could start if the pool had room, and would in this order. Only `pool_uses` finds
  // them.
  std::vector<std::string> queue;
};

// Each pool of each project comes once. The store is in the transaction that read the catalog.
std::vector<PoolUse> pool_uses(PlanCatalog& catalog, store::Store& store, store::Time now);

// This follows a run's id, as in "waits for a place in the pool `db` of 1, held by load@2".
std::string describe_wait(const PoolUse& pool);

}  // namespace pwc::scheduler
