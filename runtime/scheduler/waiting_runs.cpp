#include "runtime/scheduler/waiting_runs.h"

#include <utility>

#include "runtime/scheduler/timing.h"

namespace pwc::scheduler {
namespace {

template <class Set, class Key>
void set_member(Set& set, const Key& key, bool is_member) {
  if (is_member) {
    set.insert(key);
  } else {
    set.erase(key);
  }
}

template <class Key>
void set_member(std::map<Key, NodeId>& map, const Key& key, NodeId id, bool is_member) {
  if (is_member) {
    map.emplace(key, id);
  } else {
    map.erase(key);
  }
}

}  // namespace

Phase WaitingRuns::phase(NodeId id) const {
  return support::index_of(id) < places_.size() ? places_[support::index_of(id)].phase
                                                : Phase::None;
}

WaitingRuns::Place& WaitingRuns::place_of(NodeId id) {
  places_.resize(graph_.size());
  Place& place = places_[support::index_of(id)];

  const plan::Run& run = graph_[id].run;
  const plan::Action* action = graph_.catalog().action(run);
  if (action != nullptr && place.coordinator == nullptr) {
    place.coordinator = &coordinators_[graph_.catalog().job_name(run)];
    place.coordinator->controls = &action->controls;
  }
  return place;
}

void WaitingRuns::move(NodeId id, Phase phase, Queue queue) {
  Place& place = place_of(id);
  if (place.phase == Phase::Ready && phase == Phase::Ready) {
    return;
  }

  update_queues(id, place, /*is_entering=*/false);
  place.phase = phase;
  place.counts_as_waiting =
      phase >= Phase::Blocked && phase < Phase::Ready && graph_[id].progress().created;
  if (phase == Phase::Ready) {
    const plan::Batch* batch = graph_.catalog().batch(graph_[id].run);
    place.priority = graph_[id].progress().priority.value_or(
        batch != nullptr ? batch->priority : plan::Batch().priority);
    place.ticket = next_ticket_++;
    place.queue = queue;
  }
  update_queues(id, place, /*is_entering=*/true);
}

void WaitingRuns::update_queues(NodeId id, Place& place, bool is_entering) {
  if (place.phase == Phase::None) {
    return;
  }

  std::size_t& count = counts_[static_cast<std::size_t>(place.phase)];
  count = is_entering ? count + 1 : count - 1;

  if (place.phase == Phase::MissingData) {
    set_member(missing_data_, id, is_entering);
  }

  if (place.coordinator != nullptr) {
    update_coordinator(id, place, is_entering);
  } else if (place.phase == Phase::Ready) {
    line_up(id, is_entering);
  }
}

void WaitingRuns::update_coordinator(NodeId id, const Place& place, bool is_entering) {
  Coordinator& coordinator = *place.coordinator;
  const time::Instant time = graph_[id].run.moment.time;
  const int change = is_entering ? 1 : -1;

  if (place.phase == Phase::Throttled) {
    set_member(coordinator.throttled, time, id, is_entering);
  } else if (place.phase == Phase::Blocked) {
    set_member(blocked_actions_, id, is_entering);
  } else if (place.phase == Phase::Checking) {
    set_member(coordinator.checking, time, is_entering);
  } else if (place.phase == Phase::Ready) {
    set_member(coordinator.ready, time, id, is_entering);
  }
  renew_head(coordinator);

  coordinator.waiting += place.counts_as_waiting ? change : 0;
  if (!coordinator.throttled.empty() &&
      (coordinators_to_refill_.empty() || coordinators_to_refill_.back() != &coordinator)) {
    coordinators_to_refill_.push_back(&coordinator);
  }
}

std::vector<NodeId> WaitingRuns::missing_data() const {
  std::vector<NodeId> ids;
  for (const NodeId id : missing_data_) {
    const Coordinator* coordinator = places_[support::index_of(id)].coordinator;
    if (coordinator == nullptr || coordinator->checking.empty()) {
      ids.push_back(id);
    }
  }
  return ids;
}

std::vector<NodeId> WaitingRuns::blocked_actions() const {
  return {blocked_actions_.begin(), blocked_actions_.end()};
}

void WaitingRuns::count_running(const std::string& job, int change) {
  Coordinator& coordinator = coordinators_[job];
  coordinator.running += change;
  renew_head(coordinator);
}

std::optional<NodeId> WaitingRuns::next_to_create() {
  for (; !coordinators_to_refill_.empty(); coordinators_to_refill_.pop_back()) {
    const Coordinator& coordinator = *coordinators_to_refill_.back();
    if (!coordinator.throttled.empty() &&
        coordinator.waiting < waiting_limit(*coordinator.controls)) {
      return coordinator.throttled.begin()->second;
    }
  }
  return std::nullopt;
}

std::optional<NodeId> WaitingRuns::next_to_start(const Slots* slots) const {
  const std::pair<const Rank, NodeId>* best = nullptr;

  for (const auto& [queue, line] : lines_) {
    if (!line.empty() && (best == nullptr || line.begin()->first < best->first) &&
        (slots == nullptr || slots->free_node(queue))) {
      best = &*line.begin();
    }
  }
  return best == nullptr ? std::nullopt : std::optional(best->second);
}

void WaitingRuns::renew_head(Coordinator& coordinator) {
  const std::optional<NodeId> head = head_of(coordinator);
  const std::optional<NodeId> former = std::exchange(coordinator.head, head);

  if (former && former != head) {
    line_up(*former, /*is_entering=*/false);
  }
  if (head && former != head) {
    line_up(*head, /*is_entering=*/true);
  }
}

// A ready action waits for the check of one that would go before it.
std::optional<NodeId> WaitingRuns::head_of(const Coordinator& coordinator) {
  if (coordinator.ready.empty()) {
    return std::nullopt;
  }

  const plan::Controls& controls = *coordinator.controls;
  if (controls.concurrency >= 0 && coordinator.running >= controls.concurrency) {
    return std::nullopt;
  }

  const bool is_fifo = controls.execution == plan::Controls::Execution::Fifo;
  const auto& [time, id] = is_fifo ? *coordinator.ready.begin() : *coordinator.ready.rbegin();

  if (!coordinator.checking.empty() &&
      (is_fifo ? *coordinator.checking.begin() < time : *coordinator.checking.rbegin() > time)) {
    return std::nullopt;
  }
  return id;
}

void WaitingRuns::line_up(NodeId id, bool is_entering) {
  const plan::Moment& moment = graph_[id].run.moment;
  const Place& place = places_[support::index_of(id)];
  const Rank rank{place.priority, moment.day, moment.time, place.ticket};
  set_member(lines_[place.queue], rank, id, is_entering);
}

}  // namespace pwc::scheduler
