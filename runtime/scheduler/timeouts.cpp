#include "runtime/scheduler/timeouts.h"

#include <algorithm>
#include <string_view>

#include <absl/container/flat_hash_set.h>

#include "runtime/plan/deadlines.h"
#include "runtime/scheduler/inputs.h"

namespace pwc::scheduler {
namespace {

bool waits_elsewhere(const Node& node) {
  return !node.is_selected && node.is_registered() && node.progress().state == State::Waiting;
}

}  // namespace

std::optional<Time> wait_limit_of(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  const Progress& progress = node.progress();
  const plan::Plan& plan = graph.catalog().plan(node.run);
  if (progress.attempt > 0 || plan.wait_limits.empty()) {
    return std::nullopt;
  }

  const plan::Run run = graph.catalog().local(node.run);
  const std::optional<time::Instant> limit = plan::give_up_time(plan, run, graph.id_of(id));
  if (!limit) {
    return std::nullopt;
  }

  // An operator who backfills a run or sets it back wants it to wait anew.
  const bool waits_anew = progress.is_requested || progress.gives_way;
  const Time due = due_time(plan, run);
  const Time start = waits_anew ? std::max(due, progress.entered.value_or(due)) : due;
  return store::to_time(*limit) + (start - due);
}

void Timeouts::set(NodeId id, std::optional<Time> time, std::vector<store::RunKey> producers) {
  if (const auto known = waits_.extract(id)) {
    runs_by_time_.erase({known.mapped().end, id});
  }
  if (time) {
    waits_[id] = {*time, std::move(producers)};
    runs_by_time_.emplace(*time, id);
  }
}

void Timeouts::link_producers() {
  for (; !waits_.empty() && nodes_seen_ < graph_.size(); ++nodes_seen_) {
    if (const auto id = static_cast<NodeId>(nodes_seen_); waits_elsewhere(graph_[id])) {
      graph_.link(id);
    }
  }
}

std::vector<NodeId> Timeouts::overdue(Time now) const {
  std::vector<NodeId> ids;
  for (auto run = runs_by_time_.begin(); run != runs_by_time_.end() && run->first <= now; ++run) {
    ids.push_back(run->second);
  }

  std::ranges::sort(ids);

  const auto has_producers = [&](NodeId id) {
    return graph_[id].unmet_needs > 0 || !waits_.at(id).producers.empty();
  };
  if (std::ranges::none_of(ids, has_producers)) {
    return ids;
  }

  // What a producer has made since the last look is found by the next.
  const std::vector<bool> has_hope = runs_with_hope(now);
  const auto is_coming = [&](const store::RunKey& key) {
    const std::optional<NodeId> id = graph_.find(key);
    return id &&
           (has_hope[support::index_of(*id)] || graph_[*id].progress().state == State::Succeeded);
  };

  std::erase_if(ids, [&](NodeId id) {
    return has_hope[support::index_of(id)] ||
           std::ranges::any_of(waits_.at(id).producers, is_coming);
  });
  return ids;
}

bool Timeouts::gives_hope(NodeId id, Time now) const {
  const Node& node = graph_[id];

  // Only data that is known to be missing ends a wait.
  if (has_failed_look(node.progress())) {
    return true;
  }

  if (waits_elsewhere(node)) {
    const PlanCatalog& catalog = graph_.catalog();
    const bool can_start = node.unmet_needs == 0 && !lacks_data(node.progress());
    return (can_start || catalog.is_paused(node.run)) &&
           earliest_start(catalog.plan(node.run), catalog.local(node.run), timing_) <= now;
  }

  using enum Phase;
  const Phase phase = waiting_runs_.phase(id);
  return node.progress().state == State::Running || phase == Ready || phase == Checking ||
         phase == Retrying || phase == Paused || phase == Elsewhere;
}

std::vector<bool> Timeouts::runs_with_hope(Time now) const {
  std::vector<bool> is_marked(graph_.size());
  std::vector<NodeId> worklist;
  const auto mark = [&](NodeId id) {
    if (!is_marked[support::index_of(id)]) {
      is_marked[support::index_of(id)] = true;
      worklist.push_back(id);
    }
  };

  for (std::size_t index = 0; index < graph_.size(); ++index) {
    if (const auto id = static_cast<NodeId>(index); gives_hope(id, now)) {
      mark(id);
    }
  }

  absl::flat_hash_set<ProductId> products;
  absl::flat_hash_set<std::string_view> coordinators;
  while (!worklist.empty()) {
    const Node& producer = graph_[worklist.back()];
    worklist.pop_back();

    // An action that gets on makes room under its coordinator's throttle.
    if (const std::string& job = graph_.catalog().job_name(producer.run);
        graph_.catalog().action(producer.run) != nullptr && coordinators.insert(job).second) {
      std::ranges::for_each(waiting_runs_.throttled(job), mark);
    }

    for (const auto [product, exemption] : producer.outputs) {
      if (graph_[product].is_met() || !products.insert(product).second) {
        continue;
      }
      for (const NodeId consumer : graph_[product].consumers) {
        if (graph_[consumer].progress().state == State::Waiting) {
          mark(consumer);
        }
      }
    }
  }
  return is_marked;
}

}  // namespace pwc::scheduler
