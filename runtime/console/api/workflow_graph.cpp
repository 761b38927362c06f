#include "runtime/operations/workflow_graph.h"

#include "runtime/console/api/routes.h"
#include "runtime/report/status_rows.h"

namespace pwc::console::api {
namespace {

using operations::WorkflowGraph;

Json workflow_node_json(const WorkflowGraph::Node& node) {
  return {{"name", node.name},
          {"kind", node.kind},
          {"type", report::json_text(node.type)},
          {"calls_workflow", node.calls_workflow},
          {"state", report::json_state(node.state)},
          {"is_bypassed", node.is_bypassed},
          {"obstacle", report::json_text(node.obstacle)},
          {"step", node.step ? report::step_row(*node.step) : Json()}};
}

Json workflow_edge_json(const WorkflowGraph::Edge& edge) {
  constexpr std::array kinds{"next", "error", "case", "default"};

  return {{"from", edge.from},
          {"to", edge.to},
          {"kind", kinds.at(static_cast<std::size_t>(edge.kind))},
          {"is_taken", edge.is_taken},
          {"condition", report::json_text(edge.condition)}};
}

http::Response get_workflow_graph(const Call& call) {
  const std::optional<WorkflowGraph> graph =
      operations::workflow_graph(call.context, call.run(), call.parameters.texts("inside"));
  if (!graph) {
    throw http::Error(404, "no_such_workflow",
                      "the steps of `inside` do not lead to a sub-workflow of this run");
  }

  Json nodes = Json::array();
  for (const WorkflowGraph::Node& node : graph->nodes) {
    nodes.push_back(workflow_node_json(node));
  }

  Json edges = Json::array();
  for (const WorkflowGraph::Edge& edge : graph->edges) {
    edges.push_back(workflow_edge_json(edge));
  }
  return json_response({{"nodes", std::move(nodes)}, {"edges", std::move(edges)}});
}

}  // namespace

void add_workflow_graph_routes(Router& router) {
  router.get("/runs/{id}/workflow", {"date", "inside"}, get_workflow_graph);
}

}  // namespace pwc::console::api
