#include "runtime/operations/root_failures.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "runtime/alerts/causes.h"
#include "runtime/operations/run_status.h"

namespace pwc::operations {
namespace {

using scheduler::NodeId;
using scheduler::ProductId;

bool can_be_held_up(const scheduler::Node& node) {
  const store::State state = node.progress().state;
  return node.is_registered() &&
         (state == store::State::Waiting || state == store::State::TimedOut);
}

// Failures that make the same products, as the parts of one load do, hold up the same runs.
std::vector<ProductId> outputs_of(const scheduler::Node& node) {
  std::vector<ProductId> products;
  for (const scheduler::OutputEdge& output : node.outputs) {
    products.push_back(output.product);
  }
  return products;
}

struct Backlog {
  std::size_t runs = 0;
  time::Day last_date = store::all_dates.first;
};

std::vector<RootFailure> roots_in(const scheduler::Graph& graph) {
  std::vector<NodeId> failures;
  std::map<std::vector<ProductId>, Backlog> backlogs;
  std::vector<bool> is_held_up(graph.size());

  for (std::size_t index = 0; index < graph.size(); ++index) {
    const auto id = static_cast<NodeId>(index);
    if (!store::is_failure(graph[id].progress().state)) {
      continue;
    }

    failures.push_back(id);
    const auto [entry, is_new] = backlogs.try_emplace(outputs_of(graph[id]));
    if (!is_new) {
      continue;
    }

    Backlog& backlog = entry->second;
    for (const NodeId behind : alerts::runs_behind(graph, {&id, 1})) {
      is_held_up[support::index_of(behind)] = true;
      if (graph[behind].is_selected) {
        ++backlog.runs;
        backlog.last_date = std::max(backlog.last_date, graph[behind].run.moment.day);
      }
    }
  }

  std::vector<RootFailure> roots;
  for (const NodeId id : failures) {
    if (!is_held_up[support::index_of(id)]) {
      const Backlog& backlog = backlogs.at(outputs_of(graph[id]));
      roots.push_back(
          {graph.record(id), backlog.runs, std::max(backlog.last_date, graph[id].run.moment.day)});
    }
  }
  return roots;
}

}  // namespace

FailureGraph::FailureGraph(std::span<const store::Record> runs, std::vector<plan::Run> coming,
                           scheduler::PlanCatalog& catalog, store::Store& store)
    : history_(&store), graph_(catalog, history_) {
  std::vector<plan::Run> selected = std::move(coming);

  for (const store::Record& record : runs) {
    const bool has_failed = store::is_failure(record.progress.state);
    if (!has_failed && record.progress.state != store::State::Waiting) {
      continue;
    }

    if (const std::optional<plan::Run> run = catalog.run_of(record)) {
      selected.push_back(*run);
    } else if (has_failed) {
      orphans_.push_back({.record = record, .last_date = record.date});
    }
  }

  // Linking a run adds its producers, which may be of other dates, to the end of the graph.
  graph_.select(selected);
  for (std::size_t index = 0; index < graph_.size(); ++index) {
    if (const auto id = static_cast<NodeId>(index); can_be_held_up(graph_[id])) {
      graph_.link(id);
    }
  }
}

std::vector<RootFailure> FailureGraph::roots() const {
  std::vector<RootFailure> roots = roots_in(graph_);
  roots.insert(roots.end(), orphans_.begin(), orphans_.end());

  std::ranges::sort(roots, [](const RootFailure& one, const RootFailure& other) {
    return std::tie(other.held_up, one.record.date, one.record.row) <
           std::tie(one.held_up, other.record.date, other.record.row);
  });
  return roots;
}

std::vector<HeldRun> FailureGraph::held_up_by(const store::Record& root) const {
  const scheduler::PlanCatalog& catalog = graph_.catalog();
  const std::optional<NodeId> root_id = graph_.find(root.key);
  if (!root_id) {
    return {};
  }

  std::vector<HeldRun> runs;
  for (const NodeId id : alerts::runs_behind(graph_, {&*root_id, 1})) {
    if (const scheduler::Node& node = graph_[id]; node.is_selected) {
      HeldRun& held = runs.emplace_back(HeldRun{graph_.id_of(id)});
      held.deadline = deadline_of(catalog, node.run, held.id);
    }
  }

  std::ranges::stable_sort(
      runs, {}, [](const HeldRun& run) { return run.deadline.value_or(store::Time::max()); });
  return runs;
}

}  // namespace pwc::operations
