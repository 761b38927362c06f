#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/subject.h"
#include "runtime/scheduler/reasons.h"

namespace pwc::run_cli {
namespace {

// A line of the tree, and the run to follow below it.
struct Branch {
  std::string text;
  std::optional<scheduler::NodeId> producer;
  std::size_t depth = 0;
};

std::string_view describe_outside(scheduler::Product::Kind kind) {
  return kind == scheduler::Product::Kind::Unproduced ? "nothing produces it"
                                                      : "made outside the project";
}

std::string state_of(const scheduler::Graph& graph, scheduler::NodeId producer,
                     scheduler::ProductId product) {
  if (graph[producer].is_registered()) {
    return std::string(store::name_of(graph[producer].progress().state));
  }

  const scheduler::Exemption exemption = graph.exemption(producer, product);
  return exemption == scheduler::Exemption::None
             ? "not registered"
             : "not registered, and counts as met: it " +
                   scheduler::describe_exemption(graph, producer, exemption);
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
      branches.push_back({fmt::format("{} = {}", product.name, describe_outside(product.kind)),
                          std::nullopt, depth});
    }

    if (product.producers.size() > max_repeated && !listed.insert(need).second) {
      branches.push_back({fmt::format("{} = {} runs, listed elsewhere in this tree", product.name,
                                      product.producers.size()),
                          std::nullopt, depth});
      continue;
    }

    for (const scheduler::NodeId producer : product.producers) {
      const scheduler::Node& node = graph[producer];
      branches.push_back({fmt::format("{} = {}, {}", product.name, graph.id_of(producer),
                                      state_of(graph, producer, need)),
                          node.is_registered() ? std::optional(producer) : std::nullopt, depth});
    }
  }
  return branches;
}

// Each run is followed once.
void print_upstream(scheduler::Graph& graph, scheduler::NodeId root) {
  constexpr std::size_t max_depth = 32;

  std::set<scheduler::NodeId> followed{root};
  std::set<scheduler::ProductId> listed;
  std::vector<Branch> stack = branches_of(graph, root, 1, listed);
  std::ranges::reverse(stack);

  while (!stack.empty()) {
    const Branch branch = std::move(stack.back());
    stack.pop_back();
    print_data(fmt::format("{}<= {}\n", std::string(2 * branch.depth, ' '), branch.text));

    if (branch.producer && followed.insert(*branch.producer).second) {
      const std::vector<Branch> below =
          branches_of(graph, *branch.producer, std::min(branch.depth + 1, max_depth), listed);
      stack.insert(stack.end(), below.rbegin(), below.rend());
    }
  }
}

}  // namespace

Exit upstream(const Options& options) {
  const auto store = open_existing_store(options, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(*store);

  Options one = options;
  for (const std::string& id : options.jobs) {
    one.job = id;
    const store::Record record = find_subject(*store, one);
    print_data(fmt::format("{}, {}\n", record.id, store::name_of(record.progress.state)));

    if (const std::optional<plan::Run> run = catalog.run_of(record)) {
      scheduler::History history(store.get());
      scheduler::Graph graph(catalog, history);
      print_upstream(graph, graph.select({&*run, 1}).front());
    } else {
      print_data("  is no longer in the plan, so what it needs is not known\n");
    }
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
