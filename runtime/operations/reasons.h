// These are the reasons for a wait that several operations give. They are made from a graph, and
// do not refer to it.

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/operations/pauses.h"
#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/pools.h"
#include "runtime/scheduler/timing.h"

namespace pwc::operations {

// This run makes a product, and has not succeeded.
struct Producer {
  std::string id;
  time::Day date = 0;

  // A run that is not registered has no state. It may have had one, and been deleted.
  std::optional<store::State> state;
  std::string note;
  bool was_deleted = false;
};

struct UnmetNeed {
  std::string product;

  // There is none if nothing in the plan makes the product.
  std::optional<Producer> producer;
};

struct TimeWait {
  enum class Kind : std::uint8_t { Retry, StartTime, EndOfPeriod };

  Kind kind = Kind::Retry;
  scheduler::ZonedTime until;

  // Before a retry, this says how the last attempt failed.
  std::string failure;
};

// A runtime wrote this into the run's record when it last looked for the run's data.
struct RecordedNote {
  std::string text;
};

struct PausedJob {
  std::string job;

  // Who paused it is not known after a rename.
  std::optional<Pause> pause;
};

// This producer is not registered, and yet nobody waits for it.
struct ExemptRun {
  std::string id;
  scheduler::Exemption exemption = scheduler::Exemption::None;

  store::Beginning project_beginning;
  time::Zone zone;
};

// An orphan is a record for which no plan has a run any more.
enum class Orphan : std::uint8_t { JobHasLeft, JobLacksRun };

UnmetNeed unmet_need(const scheduler::Graph& graph, scheduler::Blocker blocker);

// This gives a start time or a retry that is still to come.
std::optional<TimeWait> time_wait(const scheduler::Graph& graph, scheduler::NodeId id,
                                  scheduler::Timing timing, store::Time now);

// This finds what holds a waiting run back that is set for its job or for many. It reads the store
// only if there is any such thing.
class HoldFinder {
 public:
  HoldFinder(const scheduler::Graph& graph, store::Time now)
      : graph_(graph), now_(now), pools_(graph.catalog().job_table(), graph.history().store()) {}

  std::optional<PausedJob> pause_of(scheduler::NodeId id);
  std::vector<scheduler::PoolUse> full_pools_of(scheduler::NodeId id);

  // This gives a full pool of the run that it has not given before.
  std::optional<scheduler::PoolUse> next_full_pool_of(scheduler::NodeId id);

 private:
  std::vector<scheduler::PoolId> full_pool_ids(scheduler::NodeId id);

  const scheduler::Graph& graph_;
  store::Time now_;
  scheduler::Pools pools_;
  std::optional<Pauses> pauses_;
  std::set<scheduler::PoolId> given_pools_;
};

ExemptRun exempt_run(const scheduler::Graph& graph, scheduler::NodeId producer,
                     scheduler::Exemption exemption);

// The catalog has no run for the record.
Orphan orphan_of(const scheduler::PlanCatalog& catalog, const store::Record& record);

// This gives "its job has left the project", or the like.
std::string_view cause_of(Orphan orphan);

}  // namespace pwc::operations
