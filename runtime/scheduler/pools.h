// A pool's places are taken by the runs that the store shows as running, in whichever process. A
// coordinator's `concurrency` is a pool too, of its own actions.
//
// A backfill's runtime claims its next run in the transaction that frees a place, so no other would
// ever see that place free. A runtime therefore reserves places for those of today's runs that only
// backfills keep out, by writing itself as their owner while they wait. Backfills leave these
// places alone for as long as the owner lives.

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/scheduler/pool_use.h"
#include "runtime/scheduler/services.h"

namespace pwc::scheduler {

// This names a pool as one plan defines it. Each run goes by the definition in its own plan.
enum class PoolId : std::uint32_t {};

// This names all the pools that a run is in.
enum class PoolSet : std::uint32_t { None = 0 };

class Pools {
 public:
  // The store is null if there is none yet. It is read only when the first pool is asked for. The
  // plans must outlive this.
  Pools(const JobTable& job_table, store::Store* store) : job_table_(job_table), store_(store) {}

  // The store is read now, unless it has been. From then on, each of its changes is to be noted.
  void watch();

  bool is_watching() const { return is_watching_; }

  // Both give the pools that may have opened or closed.
  std::vector<PoolId> note(const Record& record);
  std::vector<PoolId> drop_dead_reservations();

  PoolSet of(const PlanCatalog& catalog, const plan::Run& run);
  std::vector<PoolId> all_of(const JobRecord& job, const plan::Plan& plan);

  // A negative concurrency is no limit. This pool is in no set.
  PoolId of_coordinator(const std::string& job, std::int64_t concurrency);

  // Only the plans that have been asked about count.
  std::vector<PoolId> matching(const Record& record) const;

  std::span<const PoolId> members(PoolSet set) const { return sets_[support::index_of(set)]; }

  // Jobs share their pools if they have the same scope.
  store::ProjectId scope_of(const JobRecord& job) const;

  const std::string& name(PoolId id) const { return pools_[id].definition->name; }

  bool has_room(PoolId id, bool gives_way) const;
  bool has_room(PoolSet set, bool gives_way) const;

  // So many places would be free if no backfill had any.
  std::int64_t room_without_backfills(PoolId id) const;

  // A pool is contested if it has reservations, or if it is full and a backfill is in it.
  const std::set<PoolId>& contested() const { return contested_; }

  const std::map<RowId, Record>& reservations() const { return reservations_; }

  PoolUse use_of(PoolId id) const;

  // The result has those of the pools that keep such a run out.
  std::vector<PoolId> full_pools(PoolSet set, bool gives_way) const;

 private:
  struct Pool {
    // A coordinator's has no definition.
    const plan::Pool* definition = nullptr;
    store::ProjectId project{};
    std::int64_t size = INT64_MAX;

    // The backfills are among the running runs.
    std::int64_t running = 0;
    std::int64_t backfills = 0;
    std::int64_t reserved = 0;
  };

  // A table has the pools of one plan, and for each of their patterns its pool.
  struct Table {
    std::vector<PoolId> pools;
    plan::Patterns patterns;
    std::vector<PoolId> pools_by_pattern;

    void add_matches(std::string_view id, std::vector<PoolId>& matches) const;
  };

  const Table& table_of(const JobRecord& job, const plan::Plan& plan);
  PoolId coordinators_pool(const std::string& job);
  void note_contest(PoolId id);
  void count(const Record& record, int change, std::vector<PoolId>& changed);
  void count_in(PoolId id, const Progress& progress, int change);
  void forget(std::map<RowId, Record>& records, RowId row, std::vector<PoolId>& changed);

  const JobTable& job_table_;
  store::Store* store_;
  bool is_watching_ = false;

  support::Store<PoolId, Pool> pools_;
  std::map<store::ProjectId, std::map<const plan::Plan*, Table>> tables_by_scope_;
  absl::flat_hash_map<std::string, PoolId> pools_by_coordinator_;
  std::vector<std::vector<PoolId>> sets_ = std::vector<std::vector<PoolId>>(1);
  std::map<std::vector<PoolId>, PoolSet> set_numbers_{{{}, PoolSet::None}};

  // These have the runs that are in no pool too, since a plan that is read later may say otherwise.
  std::map<RowId, Record> running_;
  std::map<RowId, Record> reservations_;

  std::set<PoolId> contested_;
};

}  // namespace pwc::scheduler
