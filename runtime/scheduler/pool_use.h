// These read off a store how its projects' pools are used.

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

  // Only backfills are in the way of these runs, so the next free places are kept for them.
  std::vector<std::string> reserved_for;

  // So many of the pool's runs are waiting, be it for a place or for anything else.
  std::int64_t waiting = 0;
};

// Each pool of each project comes once. The store is in the transaction that read the catalog.
std::vector<PoolUse> pool_uses(PlanCatalog& catalog, store::Store& store);

}  // namespace pwc::scheduler
