#include "runtime/operations/waits.h"

#include <algorithm>
#include <set>

namespace pwc::operations {
namespace {

constexpr std::size_t max_listed = 10;

bool is_selected_and_waiting(const scheduler::Node& node) {
  return node.is_selected && node.progress().state == store::State::Waiting;
}

class RootFinder {
 public:
  RootFinder(const scheduler::Graph& graph, scheduler::Timing timing, store::Time now)
      : graph_(graph), timing_(timing), now_(now), holds_(graph, now) {}

  // There is none if the run waits only for other selected runs that wait too, or for a pause or a
  // pool that has been given already.
  std::optional<Wait::Reason> root_of(scheduler::NodeId id) {
    if (std::optional<TimeWait> time = time_wait(graph_, id, timing_, now_)) {
      return *time;
    }
    if (std::optional<PausedJob> paused = holds_.pause_of(id)) {
      const bool is_new = paused_jobs_.insert(paused->job).second;
      return is_new ? std::optional<Wait::Reason>(std::move(*paused)) : std::nullopt;
    }
    if (graph_[id].unmet_needs > 0) {
      return root_of_needs(id);
    }

    const store::Progress& progress = graph_[id].progress();
    const bool is_note_on_data = !progress.note.empty() && !progress.started;
    if (is_note_on_data) {
      return RecordedNote{progress.note};
    }
    if (std::optional<scheduler::PoolUse> pool = holds_.next_full_pool_of(id)) {
      return std::move(*pool);
    }
    return progress.note.empty() ? std::nullopt
                                 : std::optional<Wait::Reason>(RecordedNote{progress.note});
  }

 private:
  std::optional<Wait::Reason> root_of_needs(scheduler::NodeId id) {
    for (const scheduler::ProductId need : graph_[id].needs) {
      if (rootless_.contains(need)) {
        continue;
      }

      for (const scheduler::Blocker blocker : blockers_of(graph_, need)) {
        if (!blocker.producer || !is_selected_and_waiting(graph_[*blocker.producer])) {
          return unmet_need(graph_, blocker);
        }
      }
      rootless_.insert(need);
    }
    return std::nullopt;
  }

  const scheduler::Graph& graph_;
  scheduler::Timing timing_;
  store::Time now_;
  HoldFinder holds_;

  // These products are known to be held back only by selected runs that wait.
  std::set<scheduler::ProductId> rootless_;
  std::set<std::string> paused_jobs_;
};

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
  RootFinder finder(graph, timing, now);

  for (std::size_t index = 0; index < graph.size() && waits.roots.size() < max_listed; ++index) {
    const auto id = static_cast<scheduler::NodeId>(index);
    if (!is_selected_and_waiting(graph[id])) {
      continue;
    }

    if (!waits.first_run) {
      waits.first_run = graph.id_of(id);
    }
    if (std::optional<Wait::Reason> root = finder.root_of(id)) {
      waits.roots.push_back({graph.id_of(id), std::move(*root)});
    }
  }
  return waits;
}

}  // namespace pwc::operations
