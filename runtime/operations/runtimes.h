// These say which ticks and workers serve a store, what each of them runs, and who is in its pools.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/run_status.h"
#include "runtime/scheduler/pool_use.h"
#include "runtime/store/runtimes.h"

namespace pwc::operations {

// No two projects have the same label. It is the name, or else the path of the plan.
using ProjectLabels = std::map<store::ProjectId, std::string>;
ProjectLabels project_labels(std::span<const store::ProjectRecord> projects);

struct WorkerStatus {
  store::RuntimeRecord record;
  bool is_alive = false;
  std::vector<store::Record> running;

  // Only a MySQL store has leases.
  std::optional<store::Duration> lease_age;
};

// This comes early in its transaction, since leases age while that goes on seeing their old rows.
std::vector<WorkerStatus> read_workers(store::Store& store, std::span<const store::Record> running,
                                       store::Time now);

struct ProjectService {
  enum class Kind : std::uint8_t {
    Ticked,        // a tick, or a worker that follows its plan, registers runs as usual
    TicksStopped,  // a due run has waited unusually long for one, or none has come for a day
    Workers,       // it has never been ticked, and a worker is alive to take what is registered
    ByHand,        // nothing but `run` is at work on it
    Unserved
  };

  store::ProjectId project{};
  std::string label;
  Kind kind = Kind::Unserved;

  std::optional<store::Time> last_tick;
  std::vector<store::RuntimeRecord> ticks;

  // Its ticks run these.
  std::vector<store::Record> running;
};

std::string_view name_of(ProjectService::Kind kind);

struct Runtimes {
  std::vector<WorkerStatus> workers;

  // A project that all of its jobs have left is not here.
  std::vector<ProjectService> projects;

  // A live runtime that is neither a tick nor a worker runs these.
  std::vector<store::Record> by_hand;

  // These are recorded as running, but their runtime has died. A dead worker's are among them.
  std::vector<store::Record> abandoned;
};

// In each list of runs, the one that started first comes first. The first call is for a transaction
// that has just begun.
Runtimes read_runtimes(StatusReader& reader);
Runtimes list_runtimes(const Context& context);

struct PoolStatus {
  scheduler::PoolUse use;

  // This is the label of its project.
  std::string project;
};

std::vector<PoolStatus> list_pools(const Context& context);

}  // namespace pwc::operations
