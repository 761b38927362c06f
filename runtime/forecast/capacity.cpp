#include "runtime/forecast/capacity.h"

#include <algorithm>

namespace pwc::forecast {

using scheduler::Queue;
using store::RuntimeRecord;

Capacity::Capacity(store::Store& store, const std::vector<store::ProjectRecord>& projects,
                   const Request& request) {
  const std::vector<RuntimeRecord> runtimes = store.runtimes().all();

  for (const RuntimeRecord& runtime : runtimes) {
    if (runtime.kind == RuntimeRecord::Kind::Worker && store.is_alive(runtime.owner)) {
      add_worker(runtime);
    }
  }
  for (const store::ProjectRecord& project : projects) {
    add_project(project.id, runtimes, request);
  }

  if (request.slots) {
    nodes_ = {{.slots = {.threads = *request.slots}}};
  }

  // This last node has the attempts that take no slot of the others, as those of `run` do.
  nodes_.push_back({.slots = {.threads = 0}});
}

void Capacity::add_worker(const RuntimeRecord& worker) {
  has_workers_ = true;

  for (const store::WorkerNode& node : worker.nodes) {
    nodes_.push_back(
        {.kind = Node::Kind::Worker, .slots = node, .host = worker.host, .owner = worker.owner});
  }
}

// Ticks that have stopped are likely to come back with the slots that they had.
void Capacity::add_project(store::ProjectId project, const std::vector<RuntimeRecord>& runtimes,
                           const Request& request) {
  std::size_t present = 0;
  std::size_t former = 0;

  for (const RuntimeRecord& runtime : runtimes) {
    if (runtime.kind == RuntimeRecord::Kind::Tick && runtime.project == project) {
      const bool is_present = request.now - runtime.seen <= RuntimeRecord::lifetime;
      (is_present ? present : former) += static_cast<std::size_t>(runtime.slots);
    }
  }

  if (present > 0) {
    ticked_projects_.push_back(project);
    nodes_.push_back({Node::Kind::Ticks, {.threads = present}, project});
  } else if (!has_workers_) {
    nodes_.push_back(
        {Node::Kind::Supposed, {.threads = former > 0 ? former : request.default_slots}, project});
  }
}

std::vector<scheduler::WorkerNode> Capacity::nodes() const {
  std::vector<scheduler::WorkerNode> nodes;
  nodes.reserve(nodes_.size());
  for (const Node& node : nodes_) {
    nodes.push_back(node.slots);
  }
  return nodes;
}

std::size_t Capacity::slots_of(const std::vector<store::ProjectId>& projects) const {
  std::size_t slots = 0;
  for (const Node& node : nodes_) {
    if (!node.project || std::ranges::count(projects, *node.project) > 0) {
      slots += node.slots.threads;
    }
  }
  return slots;
}

bool Capacity::is_served(store::ProjectId project) const {
  return has_workers_ || std::ranges::count(ticked_projects_, project) > 0;
}

// A record does not say which of a worker's nodes has the attempt, so any that has room will do.
std::size_t Capacity::seat(const scheduler::PlanCatalog& catalog, const plan::Run& run,
                           const store::Progress& progress) {
  const std::optional<Queue> queue = queue_of(catalog, run);
  std::optional<std::size_t> chosen;

  for (std::size_t index = 0; queue && index < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    if (serves(index, *queue) && node.has_started(progress) &&
        (!chosen || node.seated < node.slots.threads)) {
      chosen = index;
    }
  }

  const std::size_t index = chosen.value_or(nodes_.size() - 1);
  ++nodes_[index].seated;
  return index;
}

std::optional<Queue> Capacity::queue_of(const scheduler::PlanCatalog& catalog,
                                        const plan::Run& run) {
  const store::ProjectId project = catalog.job_record(run).project;
  const scheduler::Placement placement =
      has_workers_ ? scheduler::placement_of(catalog, run) : scheduler::Placement();

  const auto [entry, is_new] = queues_.try_emplace({project, placement.node, placement.host});
  if (!is_new) {
    return entry->second;
  }

  std::vector<bool> servers;
  for (const Node& node : nodes_) {
    servers.push_back(node.takes(project, placement));
  }
  if (std::ranges::count(servers, true) > 0) {
    entry->second = static_cast<Queue>(servers_.size());
    servers_.push_back(std::move(servers));
  }
  return entry->second;
}

bool Capacity::serves(std::size_t node, Queue queue) const {
  return servers_[static_cast<std::size_t>(queue)][node];
}

bool Capacity::Node::takes(store::ProjectId id, const scheduler::Placement& placement) const {
  if (slots.threads == 0) {
    return false;
  }
  if (kind != Kind::Worker) {
    return project.value_or(id) == id;
  }
  return (placement.node ? slots.name == *placement.node : slots.takes_any) &&
         placement.host.value_or(host) == host;
}

bool Capacity::Node::has_started(const store::Progress& progress) const {
  if (kind == Kind::Worker) {
    return progress.owner == owner;
  }
  return kind == Kind::Supposed || progress.is_from_tick;
}

}  // namespace pwc::forecast
