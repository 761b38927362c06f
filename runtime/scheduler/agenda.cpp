#include "runtime/scheduler/agenda.h"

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

Phase Agenda::phase(NodeId id) const {
  return support::index_of(id) < places_.size() ? places_[support::index_of(id)].phase
                                                : Phase::None;
}

Agenda::Place& Agenda::place_of(NodeId id) {
  places_.resize(graph_.size());
  Place& place = places_[support::index_of(id)];

  const plan::Run& run = graph_[id].run;
  const plan::Action* action = graph_.catalog().action(run);
  if (action != nullptr && place.lane == nullptr) {
    place.lane = &lanes_[graph_.catalog().job_name(run)];
    place.lane->controls = &action->controls;
  }
  return place;
}

void Agenda::move(NodeId id, Phase phase, Queue queue) {
  Place& place = place_of(id);
  if (place.phase == Phase::Ready && phase == Phase::Ready) {
    return;
  }

  file(id, place, /*is_entering=*/false);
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
  file(id, place, /*is_entering=*/true);
}

void Agenda::file(NodeId id, Place& place, bool is_entering) {
  if (place.phase == Phase::None) {
    return;
  }

  std::size_t& count = counts_[static_cast<std::size_t>(place.phase)];
  count = is_entering ? count + 1 : count - 1;

  if (place.phase == Phase::Starved) {
    set_member(starved_, id, is_entering);
  }

  if (place.lane != nullptr) {
    file_in_lane(id, place, is_entering);
  } else if (place.phase == Phase::Ready) {
    line_up(id, is_entering);
  }
}

void Agenda::file_in_lane(NodeId id, const Place& place, bool is_entering) {
  Lane& lane = *place.lane;
  const time::Instant time = graph_[id].run.moment.time;
  const int change = is_entering ? 1 : -1;

  if (place.phase == Phase::Throttled) {
    set_member(lane.throttled, time, id, is_entering);
  } else if (place.phase == Phase::Blocked) {
    set_member(blocked_actions_, id, is_entering);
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

std::vector<NodeId> Agenda::starved() const {
  std::vector<NodeId> ids;
  for (const NodeId id : starved_) {
    const Lane* lane = places_[support::index_of(id)].lane;
    if (lane == nullptr || lane->checking.empty()) {
      ids.push_back(id);
    }
  }
  return ids;
}

std::vector<NodeId> Agenda::blocked_actions() const {
  return {blocked_actions_.begin(), blocked_actions_.end()};
}

void Agenda::count_running(const std::string& job, int change) {
  Lane& lane = lanes_[job];
  lane.running += change;
  renew_head(lane);
}

std::optional<NodeId> Agenda::next_to_create() {
  for (; !lanes_to_refill_.empty(); lanes_to_refill_.pop_back()) {
    const Lane& lane = *lanes_to_refill_.back();
    if (!lane.throttled.empty() && lane.waiting < waiting_limit(*lane.controls)) {
      return lane.throttled.begin()->second;
    }
  }
  return std::nullopt;
}

std::optional<NodeId> Agenda::next_to_start(const Threads* threads) const {
  const std::pair<const Rank, NodeId>* best = nullptr;

  for (const auto& [queue, line] : lines_) {
    if (!line.empty() && (best == nullptr || line.begin()->first < best->first) &&
        (threads == nullptr || threads->free_node(queue))) {
      best = &*line.begin();
    }
  }
  return best == nullptr ? std::nullopt : std::optional(best->second);
}

void Agenda::renew_head(Lane& lane) {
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
std::optional<NodeId> Agenda::head_of(const Lane& lane) {
  if (lane.ready.empty()) {
    return std::nullopt;
  }

  const plan::Controls& controls = *lane.controls;
  if (controls.concurrency >= 0 && lane.running >= controls.concurrency) {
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

void Agenda::line_up(NodeId id, bool is_entering) {
  const plan::Moment& moment = graph_[id].run.moment;
  const Place& place = places_[support::index_of(id)];
  const Rank rank{place.priority, moment.day, moment.time, place.ticket};
  set_member(lines_[place.queue], rank, id, is_entering);
}

}  // namespace pwc::scheduler
