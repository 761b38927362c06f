#include <map>
#include <set>
#include <utility>

#include "compiler/inspect/graph/graph.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/products.h"
#include "runtime/plan/shape.h"

namespace pwc::inspect {
namespace {

class JobGraphBuilder {
 public:
  explicit JobGraphBuilder(const Flow& flow) : flow_(flow), plan_(flow.plan()) {}

  Graph build() {
    add_jobs();

    for (const dependencies::Demand& demand : flow_.graph().demands()) {
      if (demand.match->has_links()) {
        add_users(demand);
      } else {
        link_unproduced(demand);
      }
    }
    for (const auto& [supply, users] : users_) {
      link_supply(flow_.graph().supplies()[supply], users);
    }

    graph_.edges.assign(edges_.begin(), edges_.end());
    return std::move(graph_);
  }

 private:
  void add_jobs() {
    std::map<plan::StringId, NodeId> by_name;

    for (std::size_t number = 0; number < plan_.jobs.size(); ++number) {
      const auto job = static_cast<plan::JobId>(number);
      const auto [node, is_new] = by_name.try_emplace(plan_.jobs[job].name);
      if (is_new) {
        node->second = graph_.nodes.add({Node::Kind::Job, {flow_.name_of(job)}});
      }

      graph_.nodes[node->second].templates.push_back(job);
      job_nodes_.add(node->second);
    }
  }

  void insert_jobs(const std::vector<dependencies::Use>& uses, std::set<NodeId>& nodes) const {
    for (const dependencies::Use use : uses) {
      nodes.insert(job_nodes_[use.job]);
    }
  }

  void add_users(const dependencies::Demand& demand) {
    for (const dependencies::SupplyId supply : flow_.graph().suppliers_of(demand)) {
      insert_jobs(demand.users, users_[supply]);
    }
  }

  void link_unproduced(const dependencies::Demand& demand) {
    const bool is_expected =
        demand.is_data ||
        plan::comes_from_outside(plan_, plan::skeleton_of(plan_.expressions, demand.written));
    const std::string name = plan::describe(plan_.expressions, demand.written);

    const auto [node, is_new] = unproduced_.try_emplace(name);
    if (is_new) {
      node->second =
          graph_.nodes.add({is_expected ? Node::Kind::Outside : Node::Kind::Missing, {name}});
    }
    for (const dependencies::Use user : demand.users) {
      edges_.insert({node->second, job_nodes_[user.job]});
    }
  }

  void link_supply(const dependencies::Supply& supply, const std::set<NodeId>& users) {
    std::set<NodeId> makers;
    insert_jobs(supply.makers, makers);

    if (needs_hub(makers.size(), users.size())) {
      const NodeId hub = graph_.nodes.add(
          {Node::Kind::Product, {plan::describe(plan_.expressions, supply.series.entry.text)}});
      for (const NodeId maker : std::exchange(makers, {hub})) {
        edges_.insert({maker, hub});
      }
    }

    for (const NodeId maker : makers) {
      for (const NodeId user : users) {
        edges_.insert({maker, user});
      }
    }
  }

  const Flow& flow_;
  const plan::Plan& plan_;
  Graph graph_{.shows_jobs = true};
  std::set<Edge> edges_;
  support::Store<plan::JobId, NodeId> job_nodes_;
  std::map<dependencies::SupplyId, std::set<NodeId>> users_;
  std::map<std::string, NodeId> unproduced_;
};

}  // namespace

Graph make_job_graph(const Flow& flow) {
  return JobGraphBuilder(flow).build();
}

}  // namespace pwc::inspect
