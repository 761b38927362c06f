// One scheduler stands for all the runtimes of a store. Its nodes are the slots of each project's
// ticks, and the nodes of each worker.

#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/forecast/forecast.h"
#include "runtime/scheduler/slots.h"
#include "runtime/store/runtimes.h"

namespace pwc::forecast {

class Capacity final : public scheduler::Routing {
 public:
  // The store is in the transaction in which its projects were read.
  Capacity(store::Store& store, const std::vector<store::ProjectRecord>& projects,
           const Request& request);

  std::vector<scheduler::WorkerNode> nodes() const;

  // These projects may use so many slots in all.
  std::size_t slots_of(const std::vector<store::ProjectId>& projects) const;

  // Unlike ticks, workers start a registered PBC run before it is due.
  bool has_workers() const { return has_workers_; }

  // A tick or a worker is known to take the project's runs.
  bool is_served(store::ProjectId project) const;

  // This gives the node of which a running attempt has a slot, and counts that slot as taken.
  std::size_t seat(const scheduler::PlanCatalog& catalog, const plan::Run& run,
                   const store::Progress& progress);

  std::optional<scheduler::Queue> queue_of(const scheduler::PlanCatalog& catalog,
                                           const plan::Run& run) override;
  bool serves(std::size_t node, scheduler::Queue queue) const override;

 private:
  struct Node {
    enum class Kind : std::uint8_t {
      Supposed,  // the request gives it, or nothing is known
      Ticks,
      Worker
    };

    Kind kind = Kind::Supposed;
    scheduler::WorkerNode slots;

    // It takes only the runs of this project, if there is one.
    std::optional<store::ProjectId> project;

    // These are a worker's.
    std::string host;
    store::Owner owner = store::Owner::Nobody;

    std::size_t seated = 0;

    bool takes(store::ProjectId id, const scheduler::Placement& placement) const;
    bool has_started(const store::Progress& progress) const;
  };

  // The runs of a queue have one project, `exec_node` and `exec_host`.
  using QueueKey =
      std::tuple<store::ProjectId, std::optional<std::string>, std::optional<std::string>>;

  void add_worker(const store::RuntimeRecord& worker);
  void add_project(store::ProjectId project, const std::vector<store::RuntimeRecord>& runtimes,
                   const Request& request);

  std::vector<Node> nodes_;
  bool has_workers_ = false;
  std::vector<store::ProjectId> ticked_projects_;

  // A key has no queue if no node takes its runs. Each queue has a flag for each node.
  std::map<QueueKey, std::optional<scheduler::Queue>> queues_;
  std::vector<std::vector<bool>> servers_;
};

}  // namespace pwc::forecast
