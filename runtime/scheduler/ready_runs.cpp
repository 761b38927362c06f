#include "runtime/scheduler/ready_runs.h"

#include <algorithm>
#include <span>
#include <utility>

namespace pwc::scheduler {

void ReadyRuns::add(NodeId id, const Line& line, const Rank& rank) {
  if (line.pools == PoolSet::None) {
    competing_[line.queue].emplace(rank, id);
    return;
  }

  const auto [entry, is_new] = pooled_lines_.try_emplace(line);
  if (is_new) {
    for (const PoolId pool : pools_.members(line.pools)) {
      lines_by_pool_[pool].push_back(&*entry);
    }
  }

  entry->second.runs.emplace(rank, id);
  renew_first(*entry);
}

void ReadyRuns::remove(const Line& line, const Rank& rank) {
  if (line.pools == PoolSet::None) {
    competing_[line.queue].erase(rank);
    return;
  }

  const auto entry = pooled_lines_.find(line);
  entry->second.runs.erase(rank);
  renew_first(*entry);
}

void ReadyRuns::reconsider(const std::vector<PoolId>& pools) {
  for (const PoolId pool : pools) {
    for (PooledLines::value_type* entry : lines_by_pool_[pool]) {
      renew_first(*entry);
    }
  }
}

void ReadyRuns::renew_first(PooledLines::value_type& entry) {
  auto& [line, state] = entry;

  if (const std::optional<Rank> former = std::exchange(state.competing, std::nullopt)) {
    competing_[line.queue].erase(*former);
  }
  if (!state.runs.empty() && pools_.has_room(line.pools, line.gives_way)) {
    state.competing = state.runs.begin()->first;
    competing_[line.queue].insert(*state.runs.begin());
  }
}

std::optional<NodeId> ReadyRuns::next(const Slots* slots) const {
  const Runs::value_type* best = nullptr;

  for (const auto& [queue, runs] : competing_) {
    if (!runs.empty() && (best == nullptr || runs.begin()->first < best->first) &&
        (slots == nullptr || slots->free_node(queue))) {
      best = &*runs.begin();
    }
  }
  return best == nullptr ? std::nullopt : std::optional(best->second);
}

std::optional<NodeId> ReadyRuns::any_kept_out() const {
  for (const auto& [line, state] : pooled_lines_) {
    if (!state.runs.empty() && !state.competing) {
      return state.runs.begin()->second;
    }
  }
  return std::nullopt;
}

// Each line of today's runs gives as many as its pools could take.
std::map<ReadyRuns::Rank, std::pair<NodeId, Line>> ReadyRuns::contenders() const {
  std::map<Rank, std::pair<NodeId, Line>> contenders;

  for (const auto& [line, state] : pooled_lines_) {
    std::int64_t room = INT64_MAX;
    bool is_contested = false;
    for (const PoolId pool : pools_.members(line.pools)) {
      room = std::min(room, pools_.room_without_backfills(pool));
      is_contested = is_contested || pools_.is_contested(pool);
    }
    if (line.gives_way || !is_contested) {
      continue;
    }

    for (auto run = state.runs.begin(); run != state.runs.end() && room > 0; ++run, --room) {
      contenders.try_emplace(run->first, run->second, line);
    }
  }
  return contenders;
}

std::vector<NodeId> ReadyRuns::deserving_reservations(
    const Slots& slots, const std::function<bool(NodeId)>& is_reserved) const {
  std::vector<NodeId> deserving;
  if (!pools_.has_backfills_or_reservations()) {
    return deserving;
  }

  Slots spare_slots = slots.without_backfills();
  std::map<PoolId, std::int64_t> taken;
  const auto has_room = [&](PoolId pool) {
    return taken[pool] < pools_.room_without_backfills(pool);
  };

  for (const auto& [rank, contender] : contenders()) {
    const auto& [id, line] = contender;
    const std::optional<std::size_t> node = spare_slots.free_node(line.queue);
    const bool is_kept_out = node && !pools_.has_room(line.pools, line.gives_way);

    const std::span<const PoolId> members = pools_.members(line.pools);
    if (!std::ranges::all_of(members, has_room) || !(is_kept_out || is_reserved(id))) {
      continue;
    }

    deserving.push_back(id);
    for (const PoolId pool : members) {
      ++taken[pool];
    }
    if (node) {
      spare_slots.occupy({*node});
    }
  }
  return deserving;
}

}  // namespace pwc::scheduler
