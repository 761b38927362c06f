#include "runtime/operations/root_failures.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include "runtime/alerts/causes.h"
#include "runtime/scheduler/graph.h"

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

std::vector<RootFailure> roots_in(const scheduler::Graph& graph) {
  std::vector<NodeId> failures;
  std::map<std::vector<ProductId>, std::size_t> counts;
  std::vector<bool> is_held_up(graph.size());

  for (std::size_t index = 0; index < graph.size(); ++index) {
    const auto id = static_cast<NodeId>(index);
    if (!store::is_failure(graph[id].progress().state)) {
      continue;
    }

    failures.push_back(id);
    if (const auto [entry, is_new] = counts.try_emplace(outputs_of(graph[id])); is_new) {
      for (const NodeId behind : alerts::runs_behind(graph, {&id, 1})) {
        is_held_up[support::index_of(behind)] = true;
        entry->second += graph[behind].is_selected ? 1 : 0;
      }
    }
  }

  std::vector<RootFailure> roots;
  for (const NodeId id : failures) {
    if (!is_held_up[support::index_of(id)]) {
      roots.push_back({graph.record(id), counts.at(outputs_of(graph[id]))});
    }
  }
  return roots;
}

}  // namespace

std::vector<RootFailure> root_failures(std::span<const store::Record> runs,
                                       scheduler::PlanCatalog& catalog, store::Store& store) {
  std::vector<RootFailure> roots;
  std::vector<plan::Run> selected;

  for (const store::Record& record : runs) {
    const bool has_failed = store::is_failure(record.progress.state);
    if (!has_failed && record.progress.state != store::State::Waiting) {
      continue;
    }

    if (const std::optional<plan::Run> run = catalog.run_of(record)) {
      selected.push_back(*run);
    } else if (has_failed) {
      roots.push_back({record});
    }
  }

  // Linking a run adds its producers, which may be of other dates, to the end of the graph.
  scheduler::History history(&store);
  scheduler::Graph graph(catalog, history);
  graph.select(selected);
  for (std::size_t index = 0; index < graph.size(); ++index) {
    if (const auto id = static_cast<NodeId>(index); can_be_held_up(graph[id])) {
      graph.link(id);
    }
  }

  std::ranges::move(roots_in(graph), std::back_inserter(roots));
  std::ranges::sort(roots, [](const RootFailure& one, const RootFailure& other) {
    return std::tie(other.held_up, one.record.date, one.record.row) <
           std::tie(one.held_up, other.record.date, other.record.row);
  });
  return roots;
}

}  // namespace pwc::operations
