#include "runtime/scheduler/slots.h"

#include <algorithm>

#include "runtime/plan/evaluate.h"

namespace pwc::scheduler {

Placement placement_of(const PlanCatalog& catalog, const plan::Run& run) {
  const plan::Batch* batch = catalog.batch(run);
  if (batch == nullptr) {
    return {};
  }

  const auto render = [&](std::optional<plan::TextId> text) {
    return text ? std::optional(plan::render(catalog.plan(run).expressions, *text, run.moment))
                : std::nullopt;
  };
  return {render(batch->exec_node), render(batch->exec_host)};
}

std::optional<Queue> Slots::queue_of(const PlanCatalog& catalog, const plan::Run& run) const {
  if (routing_ != nullptr) {
    return routing_->queue_of(catalog, run);
  }
  if (!host_) {
    return Queue::Common;
  }

  const Placement placement = placement_of(catalog, run);
  const auto node = std::ranges::find_if(nodes_, [&](const WorkerNode& candidate) {
    return candidate.threads > 0 &&
           (placement.node ? candidate.name == *placement.node : candidate.takes_any);
  });

  if (node == nodes_.end() || (placement.host && placement.host != host_)) {
    return std::nullopt;
  }
  return placement.node ? static_cast<Queue>(node - nodes_.begin() + 1) : Queue::Common;
}

std::optional<std::size_t> Slots::free_node(Queue queue) const {
  std::optional<std::size_t> best;
  std::size_t most_free = 0;

  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    const std::size_t free = nodes_[node].threads - std::min(busy_[node].all, nodes_[node].threads);

    if (free > most_free && serves(node, queue)) {
      best = node;
      most_free = free;
    }
  }
  return best;
}

void Slots::occupy(Slot slot) {
  ++busy_[slot.node].all;
  busy_[slot.node].backfills += slot.is_for_backfill ? 1 : 0;
}

void Slots::release(Slot slot) {
  --busy_[slot.node].all;
  busy_[slot.node].backfills -= slot.is_for_backfill ? 1 : 0;
}

Slots Slots::without_backfills() const {
  Slots slots = *this;
  for (Busy& busy : slots.busy_) {
    busy = {busy.all - busy.backfills};
  }
  return slots;
}

bool Slots::serves(std::size_t node, Queue queue) const {
  if (routing_ != nullptr) {
    return routing_->serves(node, queue);
  }
  return queue == Queue::Common ? nodes_[node].takes_any : queue == static_cast<Queue>(node + 1);
}

}  // namespace pwc::scheduler
