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
  lane.gives_way = gives_way;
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
    place.priority = priority_of(graph_, id);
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
    heed_concurrency(*lane.coordinator, id);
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

void WaitingRuns::heed_concurrency(Coordinator& coordinator, NodeId id) {
  if (!coordinator.concurrency) {
    const PoolId pool = pools_.of_coordinator(graph_.catalog().job_name(graph_[id].run),
                                              coordinator.controls->concurrency);
    coordinator.concurrency = pool;
    coordinators_by_pool_[pool] = &coordinator;
  }
}

void WaitingRuns::reconsider(const std::vector<PoolId>& pools) {
  ready_.reconsider(pools);

  for (const PoolId pool : pools) {
    if (const auto entry = coordinators_by_pool_.find(pool); entry != coordinators_by_pool_.end()) {
      for (Lane& lane : entry->second->lanes) {
        renew_head(lane);
      }
    }
  }
}

Contenders WaitingRuns::contenders() const {
  Contenders contenders = ready_.contenders();

  for (const PoolId pool : pools_.contested()) {
    const auto entry = coordinators_by_pool_.find(pool);
    if (entry == coordinators_by_pool_.end() || pools_.room_without_backfills(pool) <= 0) {
      continue;
    }

    const Lane& lane = entry->second->lanes.front();
    if (const std::optional<NodeId> id = first_of(lane)) {
      contenders.try_emplace(rank_of(*id), Contender{*id, line(*id), !lane.head});
    }
  }
  return contenders;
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
  std::optional<NodeId> head = first_of(lane);
  if (head && lane.coordinator->concurrency &&
      !pools_.has_room(*lane.coordinator->concurrency, lane.gives_way)) {
    head.reset();
  }

  const std::optional<NodeId> former = std::exchange(lane.head, head);

  if (former && former != head) {
    line_up(*former, /*is_entering=*/false);
  }
  if (head && former != head) {
    line_up(*head, /*is_entering=*/true);
  }
}

// A ready action waits for the check of one that would go before it.
std::optional<NodeId> WaitingRuns::first_of(const Lane& lane) {
  if (lane.ready.empty()) {
    return std::nullopt;
  }

  const bool is_fifo = lane.coordinator->controls->execution == plan::Controls::Execution::Fifo;
  const auto& [time, id] = is_fifo ? *lane.ready.begin() : *lane.ready.rbegin();

  if (!lane.checking.empty() &&
      (is_fifo ? *lane.checking.begin() < time : *lane.checking.rbegin() > time)) {
    return std::nullopt;
  }
  return id;
}

Rank WaitingRuns::rank_of(NodeId id) const {
  const plan::Moment& moment = graph_[id].run.moment;
  const Place& place = places_[support::index_of(id)];
  return {place.line.gives_way, place.priority, moment.day, moment.time, place.ticket};
}

void WaitingRuns::line_up(NodeId id, bool is_entering) {
  if (is_entering) {
    ready_.add(id, line(id), rank_of(id));
  } else {
    ready_.remove(line(id), rank_of(id));
  }
}

}  // namespace pwc::scheduler
