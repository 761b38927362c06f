#include "compiler/inspect/graph/graph.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include <fmt/core.h>

#include "compiler/inspect/run_view.h"
#include "runtime/plan/search/producers.h"

namespace pwc::inspect {
namespace {

template <class T>
void make_set(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// A supply says where a product comes from, for the consumers of one date.
struct Supply {
  std::string name;
  std::vector<plan::Run> producers;
  std::size_t consumer_count = 0;
  std::optional<NodeId> hub;
};

// A run's needs stay in the groups in which they were written.
std::vector<std::vector<plan::Need>> grouped_needs(const plan::Plan& plan, const plan::Run& run) {
  const RunView view(plan, run);
  std::vector<std::vector<plan::Need>> groups;

  if (const auto* action = std::get_if<plan::Action>(&view.job().work)) {
    for (const plan::Event& input : action->inputs) {
      std::vector<plan::Need>& group = groups.emplace_back();
      for (std::string& uri : view.uris(input)) {
        group.push_back(plan::need_for_input(plan, run, input, std::move(uri)));
      }
    }
    return groups;
  }

  for (std::size_t index = 0; index < view.job().needs.size(); ++index) {
    groups.push_back(plan::needs_of(plan, run, index));
  }
  return groups;
}

class GraphBuilder {
 public:
  explicit GraphBuilder(const plan::Plan& plan) : plan_(plan), producers_(plan) {}

  Graph build(const std::vector<plan::Run>& runs) {
    for (const plan::Run& run : runs) {
      run_nodes_[key_of(run)] = graph_.nodes.add({Node::Kind::Run, {id_of(run)}, run});
    }

    // Whether a product gets a hub is known only when all its consumers are.
    std::vector<std::vector<Supply*>> supplies;
    supplies.reserve(runs.size());
    for (const plan::Run& run : runs) {
      supplies.push_back(find_supplies(run));
    }

    for (std::size_t index = 0; index < runs.size(); ++index) {
      link_supplies(supplies[index], static_cast<NodeId>(index));
    }

    make_set(graph_.edges);
    return std::move(graph_);
  }

 private:
  using RunKey = std::tuple<plan::JobId, time::Day, time::Instant>;

  static RunKey key_of(const plan::Run& run) { return {run.job, run.moment.day, run.moment.time}; }

  std::string id_of(const plan::Run& run) const {
    const RunView view(plan_, run);
    return view(view.job().id);
  }

  // A run that makes the product too waits for less than its other consumers.
  Supply& supply_of(const plan::Need& need, const plan::Run& run) {
    const auto owner = need.is_rewritten ? std::optional(key_of(run)) : std::nullopt;

    const auto [entry, is_new] = supplies_.try_emplace({need.name, run.moment.day, owner});
    if (is_new) {
      entry->second = {need.as_written(), producers_.awaited_by(run, need)};
    }
    return entry->second;
  }

  // The needs that nothing produces are linked at once, and the rest are returned.
  std::vector<Supply*> find_supplies(const plan::Run& run) {
    std::vector<Supply*> found;

    for (const std::vector<plan::Need>& group : grouped_needs(plan_, run)) {
      std::vector<std::string> unproduced;
      for (const plan::Need& need : group) {
        Supply& supply = supply_of(need, run);
        if (supply.producers.empty()) {
          unproduced.push_back(need.as_written());
        } else {
          ++supply.consumer_count;
          found.push_back(&supply);
        }
      }

      if (!unproduced.empty()) {
        const bool is_expected =
            group.front().is_data || plan::comes_from_outside(plan_, unproduced.front());
        const Node::Kind kind = is_expected ? Node::Kind::Outside : Node::Kind::Missing;
        link_shared(kind, std::move(unproduced), run_nodes_.at(key_of(run)));
      }
    }
    return found;
  }

  void link_supplies(const std::vector<Supply*>& supplies, NodeId consumer) {
    std::vector<plan::Run> direct;

    for (Supply* supply : supplies) {
      if (!needs_hub(supply->producers.size(), supply->consumer_count)) {
        direct.insert(direct.end(), supply->producers.begin(), supply->producers.end());
        continue;
      }

      const NodeId hub = supply->hub ? *supply->hub : add_hub(*supply);
      graph_.edges.push_back({hub, consumer});
    }
    link_runs(direct, consumer);
  }

  NodeId add_hub(Supply& supply) {
    const NodeId hub = graph_.nodes.add({Node::Kind::Product, {supply.name}});
    supply.hub = hub;
    link_runs(supply.producers, hub);
    return hub;
  }

  void link_runs(const std::vector<plan::Run>& producers, NodeId consumer) {
    std::map<std::string_view, std::vector<std::string>> other_dates;

    for (const plan::Run& run : producers) {
      if (const auto node = run_nodes_.find(key_of(run)); node != run_nodes_.end()) {
        graph_.edges.push_back({node->second, consumer});
      } else {
        other_dates[plan_.expressions.strings[plan_.jobs[run.job].name]].push_back(id_of(run));
      }
    }

    for (auto& [job, ids] : other_dates) {
      link_shared(Node::Kind::OtherDates, std::move(ids), consumer);
    }
  }

  // Consumers that need the same things share a node for them.
  void link_shared(Node::Kind kind, std::vector<std::string> names, NodeId consumer) {
    make_set(names);

    const auto [entry, is_new] = shared_nodes_.try_emplace({kind, names});
    if (is_new) {
      entry->second = graph_.nodes.add({kind, std::move(names)});
    }
    graph_.edges.push_back({entry->second, consumer});
  }

  const plan::Plan& plan_;
  plan::Producers producers_;
  Graph graph_;
  std::map<RunKey, NodeId> run_nodes_;
  std::map<std::tuple<plan::ProductName, time::Day, std::optional<RunKey>>, Supply> supplies_;
  std::map<std::pair<Node::Kind, std::vector<std::string>>, NodeId> shared_nodes_;
};

}  // namespace

std::string Node::label() const {
  if (names.size() == 1) {
    return names.front();
  }
  return fmt::format("{} and {} more", names.front(), names.size() - 1);
}

std::vector<Detail> details_of(const Node& node, const plan::Plan& plan) {
  if (node.kind == Node::Kind::Job) {
    return details_of(plan, node.templates);
  }

  const RunView run(plan, node.run);
  std::vector<Detail> details = details_of(run);
  details.insert(details.begin(), {"source", run.source_line()});
  return details;
}

bool needs_hub(std::size_t producers, std::size_t consumers) {
  constexpr std::size_t max_direct_edges = 32;

  return producers > 1 && consumers > 1 && producers * consumers > max_direct_edges;
}

Graph make_graph(const plan::Plan& plan, const std::vector<plan::Run>& runs) {
  return GraphBuilder(plan).build(runs);
}

}  // namespace pwc::inspect
