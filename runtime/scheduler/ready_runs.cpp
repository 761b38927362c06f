#include "runtime/scheduler/ready_runs.h"

#include <algorithm>
#include <utility>

namespace pwc::scheduler {

std::int64_t priority_of(const Graph& graph, NodeId id) {
  const plan::Batch* batch = graph.catalog().batch(graph[id].run);
  return graph[id].progress().priority.value_or(batch != nullptr ? batch->priority
                                                                 : plan::Batch().priority);
}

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
    if (const auto lines = lines_by_pool_.find(pool); lines != lines_by_pool_.end()) {
      for (PooledLines::value_type* entry : lines->second) {
        renew_first(*entry);
      }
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

Contenders ReadyRuns::contenders() const {
  Contenders contenders;

  // The lines of today's runs come first.
  for (const auto& [line, state] : pooled_lines_) {
    if (line.gives_way) {
      break;
    }

    std::int64_t room = INT64_MAX;
    bool is_contested = false;
    for (const PoolId pool : pools_.members(line.pools)) {
      room = std::min(room, pools_.room_without_backfills(pool));
      is_contested = is_contested || pools_.contested().contains(pool);
    }

    for (auto run = state.runs.begin(); is_contested && run != state.runs.end() && room > 0;
         ++run, --room) {
      contenders[run->first] = {run->second, line, !state.competing};
    }
  }
  return contenders;
}

}  // namespace pwc::scheduler
