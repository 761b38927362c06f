#include "runtime/operations/waits.h"

#include <algorithm>
#include <set>

namespace pwc::operations {
namespace {

constexpr std::size_t max_listed = 10;

bool is_selected_and_waiting(const scheduler::Node& node) {
  return node.is_selected && node.progress().state == store::State::Waiting;
}

// There is none if the run waits only for other selected runs that wait too. `rootless` has the
// products that are known to be held back by such runs alone.
std::optional<Wait::Reason> root_of_wait(const scheduler::Graph& graph, scheduler::NodeId id,
                                         scheduler::Timing timing, store::Time now,
                                         std::set<scheduler::ProductId>& rootless) {
  if (std::optional<TimeWait> time = time_wait(graph, id, timing, now)) {
    return *time;
  }
  if (graph[id].unmet_needs == 0) {
    const std::string& note = graph[id].progress().note;
    return note.empty() ? std::nullopt : std::optional<Wait::Reason>(RecordedNote{note});
  }

  for (const scheduler::ProductId need : graph[id].needs) {
    if (rootless.contains(need)) {
      continue;
    }

    for (const scheduler::Blocker blocker : blockers_of(graph, need)) {
      if (!blocker.producer || !is_selected_and_waiting(graph[*blocker.producer])) {
        return unmet_need(graph, blocker);
      }
    }
    rootless.insert(need);
  }
  return std::nullopt;
}

}  // namespace

Assumptions list_assumptions(const scheduler::Graph& graph,
                             std::span<const scheduler::Assumption> assumptions) {
  const std::size_t count = std::min(assumptions.size(), max_listed);
  Assumptions result{.unlisted = assumptions.size() - count};

  for (const auto& [id, producer, exemption] : assumptions.first(count)) {
    const scheduler::Product& product = graph[id];
    result.listed.push_back(
        {product.name,
         producer ? std::optional(exempt_run(graph, *producer, exemption)) : std::nullopt,
         product.producers.size() <= 1 || product.is_met()});
  }
  return result;
}

Waits list_waits(const scheduler::Graph& graph, scheduler::Timing timing, store::Time now) {
  Waits waits;
  std::set<scheduler::ProductId> rootless;

  for (std::size_t index = 0; index < graph.size() && waits.roots.size() < max_listed; ++index) {
    const auto id = static_cast<scheduler::NodeId>(index);
    if (!is_selected_and_waiting(graph[id])) {
      continue;
    }

    if (!waits.first_run) {
      waits.first_run = graph.id_of(id);
    }
    if (std::optional<Wait::Reason> root = root_of_wait(graph, id, timing, now, rootless)) {
      waits.roots.push_back({graph.id_of(id), std::move(*root)});
    }
  }
  return waits;
}

}  // namespace pwc::operations
