#include "runtime/operations/upstream.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <vector>

#include "runtime/operations/lookup.h"

namespace pwc::operations {
namespace {

struct Branch {
  Dependency dependency;

  // This run is followed below the dependency.
  std::optional<scheduler::NodeId> producer;
};

Dependency::Source source_of(const scheduler::Graph& graph, scheduler::NodeId producer,
                             scheduler::ProductId product) {
  if (graph[producer].is_registered()) {
    return Dependency::Run{graph.id_of(producer), graph[producer].progress().state};
  }

  const scheduler::Exemption exemption = graph.exemption(producer, product);
  if (exemption == scheduler::Exemption::None) {
    return Dependency::Run{graph.id_of(producer)};
  }
  return exempt_run(graph, producer, exemption);
}

// `listed` has the products whose producers are too many to list again.
std::vector<Branch> branches_of(scheduler::Graph& graph, scheduler::NodeId id, std::size_t depth,
                                std::set<scheduler::ProductId>& listed) {
  constexpr std::size_t max_repeated = 10;
  graph.link(id);

  std::vector<Branch> branches;
  for (const scheduler::ProductId need : graph[id].needs) {
    const scheduler::Product& product = graph[need];
    if (product.producers.empty() && !product.foreign) {
      const bool is_made_outside = product.kind != scheduler::Product::Kind::Unproduced;
      branches.push_back({{product.name, Dependency::NoRun{is_made_outside}, depth}});
    }

    if (product.producers.size() > max_repeated && !listed.insert(need).second) {
      branches.push_back({{product.name, Dependency::ListedRuns{product.producers.size()}, depth}});
      continue;
    }

    for (const scheduler::NodeId producer : product.producers) {
      branches.push_back(
          {{product.name, source_of(graph, producer, need), depth},
           graph[producer].is_registered() ? std::optional(producer) : std::nullopt});
    }
  }
  return branches;
}

// Each run is followed once.
void walk_upstream(scheduler::Graph& graph, scheduler::NodeId root, const Visit<Dependency>& visit,
                   const std::function<bool()>& has_enough) {
  std::set<scheduler::NodeId> followed{root};
  std::set<scheduler::ProductId> listed;
  std::vector<Branch> stack = branches_of(graph, root, 1, listed);
  std::ranges::reverse(stack);

  while (!stack.empty() && !has_enough()) {
    const Branch branch = std::move(stack.back());
    stack.pop_back();
    visit(branch.dependency);

    if (branch.producer && followed.insert(*branch.producer).second) {
      std::vector<Branch> below =
          branches_of(graph, *branch.producer, branch.dependency.depth + 1, listed);
      std::move(below.rbegin(), below.rend(), std::back_inserter(stack));
    }
  }
}

}  // namespace

void upstream(const Context& context, std::span<const RunName> names,
              const Visit<UpstreamRoot>& visit_root, const Visit<Dependency>& visit,
              const std::function<bool()>& has_enough) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(*store);

  for (const RunName& name : names) {
    const store::Record record = find_run(*store, name);
    const std::optional<plan::Run> run = catalog.run_of(record);
    visit_root({record.id, record.progress.state, run.has_value()});

    if (run) {
      scheduler::History history(store.get());
      scheduler::Graph graph(catalog, history);
      walk_upstream(graph, graph.select({&*run, 1}).front(), visit, has_enough);
    }
  }
}

}  // namespace pwc::operations
