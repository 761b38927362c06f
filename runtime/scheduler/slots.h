// Each attempt takes a slot of its process. A worker has its slots in nodes, and calls them
// threads.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/store/runtimes.h"

namespace pwc::scheduler {

using store::WorkerNode;

// A ready run stands in a queue. Each node has one, numbered after the one that is common to them.
enum class Queue : std::size_t { Common = 0 };

// A placement holds what a run's `exec_node` and `exec_host` say.
struct Placement {
  std::optional<std::string> node;
  std::optional<std::string> host;
};

Placement placement_of(const PlanCatalog& catalog, const plan::Run& run);

// A forecast has the slots of all runtimes as its nodes, and says itself which of them take a run.
class Routing {
 public:
  virtual ~Routing() = default;

  virtual std::optional<Queue> queue_of(const PlanCatalog& catalog, const plan::Run& run) = 0;
  virtual bool serves(std::size_t node, Queue queue) const = 0;
};

// An attempt has a slot of this node.
struct Slot {
  std::size_t node = 0;
  bool is_for_backfill = false;
};

class Slots {
 public:
  // These take every run, wherever it is meant to be.
  explicit Slots(std::size_t count) : nodes_{{.threads = count}}, busy_(1) {}

  Slots(std::vector<WorkerNode> nodes, std::string host, Routing* routing = nullptr)
      : nodes_(std::move(nodes)), host_(std::move(host)), routing_(routing), busy_(nodes_.size()) {}

  // This gives nothing for a run that none of these slots takes.
  std::optional<Queue> queue_of(const PlanCatalog& catalog, const plan::Run& run) const;

  // Of the nodes that serve the queue, this gives the one with the most free slots, if any has one.
  std::optional<std::size_t> free_node(Queue queue) const;

  void occupy(Slot slot);
  void release(Slot slot);

  // The result is as these would be if no backfill had any of them.
  Slots without_backfills() const;

  // So many slots of the first node are in use by other processes.
  void lend(std::size_t count) { busy_[0].all += count - std::exchange(lent_, count); }

 private:
  struct Busy {
    std::size_t all = 0;
    std::size_t backfills = 0;
  };

  bool serves(std::size_t node, Queue queue) const;

  std::vector<WorkerNode> nodes_;
  std::optional<std::string> host_;
  Routing* routing_ = nullptr;
  std::vector<Busy> busy_;
  std::size_t lent_ = 0;
};

}  // namespace pwc::scheduler
