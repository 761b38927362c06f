// The threads of one process, and which runs each of them takes.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/scheduler/catalog.h"

namespace pwc::scheduler {

// A named set of threads, as in Patriot.
struct WorkerNode {
  std::string name;
  std::size_t threads = 1;

  // A node of the type `own` takes only the runs that name it in `exec_node`.
  bool takes_any = true;
};

// Where a ready run stands in line. Each node has a queue, after the one that is common to them.
enum class Queue : std::size_t { Common = 0 };

// What a run's `exec_node` and `exec_host` say.
struct Placement {
  std::optional<std::string> node;
  std::optional<std::string> host;
};

Placement placement_of(const Catalog& catalog, const plan::Run& run);

class Threads {
 public:
  // These take every run, wherever it is meant to be.
  explicit Threads(std::size_t count) : nodes_{{.threads = count}}, busy_(1) {}

  Threads(std::vector<WorkerNode> nodes, std::string host)
      : nodes_(std::move(nodes)), host_(std::move(host)), busy_(nodes_.size()) {}

  // Nothing for a run that none of these threads takes.
  std::optional<Queue> queue_of(const Catalog& catalog, const plan::Run& run) const;

  // Of the nodes that serve the queue, the one with the most free threads, if any has one.
  std::optional<std::size_t> free_node(Queue queue) const;

  void occupy(std::size_t node) { ++busy_[node]; }

  void release(std::size_t node) { --busy_[node]; }

  // So many threads of the first node are in use by other processes.
  void lend(std::size_t count) { busy_[0] += count - std::exchange(lent_, count); }

 private:
  std::vector<WorkerNode> nodes_;
  std::optional<std::string> host_;
  std::vector<std::size_t> busy_;
  std::size_t lent_ = 0;
};

}  // namespace pwc::scheduler
