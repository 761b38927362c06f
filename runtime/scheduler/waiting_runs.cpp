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

// A PBC run has none.
WaitingRuns::Lane* WaitingRuns::lane_of(NodeId id, bool gives_way) {
  const plan::Run& run = graph_[id].run;
  const plan::Action* action = graph_.catalog().action(run);
  if (action == nullptr) {
    return nullptr;
  }

  Coordinator& coordinator = coordinators_[graph_.catalog().job_name(run)];
  coordinator.controls = &action->controls;

  Lane& lane = coordinator.lanes[gives_way ? 1 : 0];
  lane.coordinator = &coordinator;
  return &lane;
}

void WaitingRuns::move(NodeId id, Phase phase, Line line) {
  places_.resize(graph_.size());
  Place& place = places_[support::index_of(id)];
  if (place.phase == Phase::Ready && phase == Phase::Ready) {
    return;
  }

  update_queues(id, place, /*is_entering=*/false);
  if (place.lane == nullptr || line.gives_way != place.line.gives_way) {
    place.lane = lane_of(id, line.gives_way);
  }

  place.phase = phase;
  place.line = line;
  place.counts_as_waiting =
      phase >= Phase::Blocked && phase < Phase::Ready && graph_[id].progress().created;
  if (phase == Phase::Ready) {
    const plan::Batch* batch = graph_.catalog().batch(graph_[id].run);
    place.priority = graph_[id].progress().priority.value_or(
        batch != nullptr ? batch->priority : plan::Batch().priority);
    place.ticket = next_ticket_++;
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

  if (place.lane != nullptr) {
    update_lane(id, place, is_entering);
  } else if (place.phase == Phase::Ready) {
    line_up(id, is_entering);
  }
}

void WaitingRuns::update_lane(NodeId id, const Place& place, bool is_entering) {
  Lane& lane = *place.lane;
  const time::Instant time = graph_[id].run.moment.time;
  const int change = is_entering ? 1 : -1;

  if (place.phase == Phase::Throttled) {
    set_member(lane.throttled, time, id, is_entering);
  } else if (place.phase == Phase::Checking) {
    set_member(lane.checking, time, is_entering);
  } else if (place.phase == Phase::Ready) {
    set_member(lane.ready, time, id, is_entering);
  }
  renew_head(lane);

  lane.waiting += place.counts_as_waiting ? change : 0;
  if (!lane.throttled.empty() && (lanes_to_refill_.empty() || lanes_to_refill_.back() != &lane)) {
    lanes_to_refill_.push_back(&lane);
  }
}

std::vector<NodeId> WaitingRuns::missing_data() const {
  std::vector<NodeId> ids;
  for (const NodeId id : missing_data_) {
    const Lane* lane = places_[support::index_of(id)].lane;
    if (lane == nullptr || lane->checking.empty()) {
      ids.push_back(id);
    }
  }
  return ids;
}

std::vector<NodeId> WaitingRuns::throttled(const std::string& job) const {
  std::vector<NodeId> ids;
  if (const auto coordinator = coordinators_.find(job); coordinator != coordinators_.end()) {
    for (const Lane& lane : coordinator->second.lanes) {
      for (const auto& [time, id] : lane.throttled) {
        ids.push_back(id);
      }
    }
  }
  return ids;
}

void WaitingRuns::count_running(const std::string& job, int change) {
  Coordinator& coordinator = coordinators_[job];
  coordinator.running += change;

  for (Lane& lane : coordinator.lanes) {
    renew_head(lane);
  }
}

std::optional<NodeId> WaitingRuns::next_to_create() {
  for (; !lanes_to_refill_.empty(); lanes_to_refill_.pop_back()) {
    const Lane& lane = *lanes_to_refill_.back();
    if (!lane.throttled.empty() && lane.waiting < waiting_limit(*lane.coordinator->controls)) {
      return lane.throttled.begin()->second;
    }
  }
  return std::nullopt;
}

void WaitingRuns::renew_head(Lane& lane) {
  const std::optional<NodeId> head = head_of(lane);
  const std::optional<NodeId> former = std::exchange(lane.head, head);

  if (former && former != head) {
    line_up(*former, /*is_entering=*/false);
  }
  if (head && former != head) {
    line_up(*head, /*is_entering=*/true);
  }
}

// A ready action waits for the check of one that would go before it.
std::optional<NodeId> WaitingRuns::head_of(const Lane& lane) {
  if (lane.ready.empty()) {
    return std::nullopt;
  }

  const plan::Controls& controls = *lane.coordinator->controls;
  if (controls.concurrency >= 0 && lane.coordinator->running >= controls.concurrency) {
    return std::nullopt;
  }

  const bool is_fifo = controls.execution == plan::Controls::Execution::Fifo;
  const auto& [time, id] = is_fifo ? *lane.ready.begin() : *lane.ready.rbegin();

  if (!lane.checking.empty() &&
      (is_fifo ? *lane.checking.begin() < time : *lane.checking.rbegin() > time)) {
    return std::nullopt;
  }
  return id;
}

void WaitingRuns::line_up(NodeId id, bool is_entering) {
  const plan::Moment& moment = graph_[id].run.moment;
  const Place& place = places_[support::index_of(id)];
  const ReadyRuns::Rank rank{place.line.gives_way, place.priority, moment.day, moment.time,
                             place.ticket};

  if (is_entering) {
    ready_.add(id, place.line, rank);
  } else {
    ready_.remove(place.line, rank);
  }
}

}  // namespace pwc::scheduler
