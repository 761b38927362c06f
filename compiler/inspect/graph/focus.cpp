#include <algorithm>
#include <functional>

#include "compiler/inspect/graph/graph.h"
#include "compiler/inspect/job_names.h"

namespace pwc::inspect {
namespace {

std::vector<NodeId> jobs_where(const Graph& graph, const std::function<bool(const Node&)>& holds) {
  std::vector<NodeId> found;
  for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
    const auto id = static_cast<NodeId>(index);
    const Node& node = graph.nodes[id];

    if ((node.kind == Node::Kind::Run || node.kind == Node::Kind::Job) && holds(node)) {
      found.push_back(id);
    }
  }
  return found;
}

// A node is reached by following edges from their `tail` to their `head`.
std::vector<bool> reached_from(const Graph& graph, std::vector<NodeId> pending, NodeId Edge::*tail,
                               NodeId Edge::*head) {
  std::vector<std::vector<NodeId>> next(graph.nodes.size());
  for (const Edge& edge : graph.edges) {
    next[support::index_of(edge.*tail)].push_back(edge.*head);
  }

  std::vector<bool> is_reached(graph.nodes.size());
  while (!pending.empty()) {
    const std::size_t index = support::index_of(pending.back());
    pending.pop_back();

    if (!is_reached[index]) {
      is_reached[index] = true;
      pending.insert(pending.end(), next[index].begin(), next[index].end());
    }
  }
  return is_reached;
}

}  // namespace

std::vector<NodeId> find_jobs(const Graph& graph, const plan::Plan& plan, std::string_view job) {
  std::vector<NodeId> with_id =
      jobs_where(graph, [&](const Node& node) { return node.names.front() == job; });
  if (!with_id.empty()) {
    return with_id;
  }

  return jobs_where(graph, [&](const Node& node) {
    const plan::JobId id = node.kind == Node::Kind::Run ? node.run.job : node.templates.front();
    return std::ranges::count(names_for(plan.expressions.strings[plan.jobs[id].name]), job) > 0;
  });
}

Graph focus_on(const Graph& graph, const std::vector<NodeId>& centres) {
  const std::vector<bool> upstream = reached_from(graph, centres, &Edge::to, &Edge::from);
  const std::vector<bool> downstream = reached_from(graph, centres, &Edge::from, &Edge::to);
  const auto is_kept = [&](NodeId id) {
    return upstream[support::index_of(id)] || downstream[support::index_of(id)];
  };

  Graph focused{graph.shows_jobs};
  std::vector<NodeId> new_ids(graph.nodes.size());
  for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
    if (const auto id = static_cast<NodeId>(index); is_kept(id)) {
      new_ids[index] = focused.nodes.add(graph.nodes[id]);
    }
  }

  for (const auto [from, to] : graph.edges) {
    if (is_kept(from) && is_kept(to)) {
      focused.edges.push_back({new_ids[support::index_of(from)], new_ids[support::index_of(to)]});
    }
  }
  return focused;
}

}  // namespace pwc::inspect
