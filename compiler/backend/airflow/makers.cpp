#include "compiler/backend/airflow/makers.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include "compiler/dependencies/components.h"
#include "runtime/el/errors.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/evaluate.h"

namespace pwc::backend::airflow {
namespace {

// The nodes are the tasks, then the supplies, and then the demands.
std::vector<dependencies::Edge> edges_of(const Layout& layout, const dependencies::Graph& graph) {
  const auto node_of = [&](dependencies::Use use) {
    return static_cast<std::uint32_t>(layout.task_of[use.job]);
  };
  const auto first_supply = static_cast<std::uint32_t>(layout.tasks.size());

  std::vector<dependencies::Edge> edges;
  std::uint32_t node = first_supply;

  for (const dependencies::Supply& supply : graph.supplies()) {
    for (const dependencies::Use maker : supply.makers) {
      edges.push_back({node, node_of(maker)});
    }
    ++node;
  }

  for (const dependencies::Demand& demand : graph.demands()) {
    for (const dependencies::Use user : demand.users) {
      edges.push_back({node_of(user), node});
    }
    for (const dependencies::SupplyId supply : graph.suppliers_of(demand)) {
      edges.push_back({node, first_supply + static_cast<std::uint32_t>(supply)});
    }
    ++node;
  }
  return edges;
}

}  // namespace

// A description leaves out widths, choices and a coordinator's instances, which a week of names
// shows.
std::string product_key(const plan::Expressions& expressions, const plan::Entry& product) {
  // 1 January 2030.
  constexpr time::Day first_sample = 21'915;

  std::string text = plan::describe(expressions, product.text);
  for (time::Day day = first_sample; day < first_sample + 7; ++day) {
    try {
      for (const std::string& name :
           plan::render(expressions, plan::List{product}, {day, day * time::seconds_per_day})) {
        text += '\n' + name;
      }
    } catch (const el::EvaluationError&) {
      // A table need not reach that far.
    }
  }
  return fmt::format("{:016x}", XXH64(text.data(), text.size(), 0));
}

std::string makers_file(const Layout& layout, const dependencies::Graph& graph) {
  nlohmann::json dags = nlohmann::json::object();
  const auto entry_of = [&](TaskId id) -> nlohmann::json& {
    const Task& task = layout.tasks[id];
    return dags[layout.dags[task.dag].id][task.id];
  };

  for (const dependencies::Supply& supply : graph.supplies()) {
    const std::string key = product_key(graph.plan().expressions, supply.series.entry);

    for (const dependencies::Use maker : supply.makers) {
      nlohmann::json& products = entry_of(layout.task_of[maker.job])["products"];
      if (std::find(products.begin(), products.end(), key) == products.end()) {
        products.push_back(key);
      }
    }
  }

  int loop = 0;
  for (const auto& component : dependencies::cyclic_components(edges_of(layout, graph))) {
    ++loop;
    for (const dependencies::Edge& edge : component) {
      if (edge.from < layout.tasks.size()) {
        entry_of(static_cast<TaskId>(edge.from))["loop"] = loop;
      }
    }
  }
  return dags.dump(1) + "\n";
}

}  // namespace pwc::backend::airflow
