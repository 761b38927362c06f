#include <algorithm>

#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/graph_around.h"
#include "runtime/operations/upstream.h"
#include "runtime/report/graph_wording.h"
#include "runtime/report/json_values.h"
#include "runtime/report/status_wording.h"

namespace pwc::console::api {
namespace {

using operations::GraphAround;
using operations::GraphNode;

const Names graph_centre_names{"run", "job", "date"};

operations::GraphCentre read_graph_centre(const Parameters& parameters) {
  const bool is_job = parameters.has("job");
  if (is_job == parameters.has("run")) {
    refuse_parameter("run", "or `job` must be given, but not both");
  }
  return {is_job, parameters.required_text(is_job ? "job" : "run"), parameters.date("date")};
}

std::size_t read_graph_depth(const Parameters& parameters, std::string_view name) {
  return static_cast<std::size_t>(parameters.integer(name, 0, 50).value_or(2));
}

Json graph_node_json(const operations::DetailedNode& detailed) {
  constexpr std::array kinds{"run", "job", "data"};
  constexpr std::array sources{"looked_for", "picked", "awaited", "external", "nowhere"};

  const GraphNode& node = detailed.node;
  Json run;
  if (node.run) {
    const store::Progress& progress = node.run->progress;
    run = {{"id", node.run->id},
           {"job", node.run->job},
           {"date", time::format_date(node.run->date)},
           {"state", detailed.status ? Json(store::name_of(progress.state)) : Json()},
           {"started", report::json_time(progress.started)},
           {"finished", report::json_time(progress.finished)}};
  }

  const bool has_miss = node.is_late && detailed.status && detailed.status->miss;
  return {
      {"kind", kinds.at(static_cast<std::size_t>(node.kind))},
      {"name", node.name},
      {"standing", name_of(node.standing)},
      {"note", report::json_text(report::graph_note(detailed))},
      {"late", has_miss ? Json(report::describe_miss(*detailed.status->miss, detailed.status->zone))
                        : Json()},
      {"source", node.source ? Json(sources.at(static_cast<std::size_t>(*node.source))) : Json()},
      {"run", std::move(run)}};
}

// A window of a year has as many products.
Json graph_products_json(const std::vector<std::string>& products) {
  constexpr std::ptrdiff_t max_named = 5;

  const auto end = products.begin() + std::min(std::ssize(products), max_named);
  return {{"count", products.size()}, {"first", std::vector<std::string>(products.begin(), end)}};
}

Json standings_json(const operations::StandingCounts& counts) {
  Json list = Json::array();
  for (const auto& [standing, count] : counts) {
    list.push_back({{"standing", name_of(standing)}, {"count", count}});
  }
  return list;
}

http::Response get_graph(const Call& call) {
  const GraphAround graph = operations::graph_around(
      call.context, read_graph_centre(call.parameters),
      {read_graph_depth(call.parameters, "up"), read_graph_depth(call.parameters, "down")});

  Json nodes = Json::array();
  for (const GraphAround::Node& node : graph.nodes) {
    nodes.push_back({{"node", graph_node_json(node)},
                     {"upstream", node.upstream},
                     {"downstream", node.downstream}});
  }

  Json edges = Json::array();
  for (const GraphAround::Edge& edge : graph.edges) {
    edges.push_back(
        {{"from", edge.from}, {"to", edge.to}, {"products", graph_products_json(edge.products)}});
  }

  Json rests = Json::array();
  for (const GraphAround::Rest& rest : graph.rests) {
    rests.push_back({{"side", rest.side == operations::Side::Upstream ? "upstream" : "downstream"},
                     {"owners", rest.owners},
                     {"standings", standings_json(rest.counts)}});
  }

  return json_response({{"date", time::format_date(graph.date)},
                        {"nodes", std::move(nodes)},
                        {"edges", std::move(edges)},
                        {"rests", std::move(rests)},
                        {"is_full", graph.is_full},
                        {"is_cut_short", graph.is_cut_short}});
}

http::Response list_neighbours(const Call& call) {
  const Parameters& parameters = call.parameters;
  const bool is_upstream = parameters.choice("side", {"upstream", "downstream"}) == "upstream";
  const std::string search = parameters.text("search").value_or("");
  const std::string standing =
      parameters.has("standing")
          ? parameters.choice(
                "standing", {operations::standing_names.begin(), operations::standing_names.end()})
          : "";

  Pager pager(parameters, 50, 1000);
  const auto is_listed = [&](const GraphNode& node) {
    return (standing.empty() || name_of(node.standing) == standing) &&
           node.name.find(search) != std::string::npos && pager.takes_row();
  };
  const operations::Neighbours neighbours = operations::neighbours_of(
      call.context, read_graph_centre(parameters),
      is_upstream ? operations::Side::Upstream : operations::Side::Downstream, is_listed);

  Json rows = Json::array();
  for (const operations::Neighbour& neighbour : neighbours.listed) {
    rows.push_back({{"node", graph_node_json(neighbour)},
                    {"products", graph_products_json(neighbour.products)}});
  }
  return json_response({{"standings", standings_json(neighbours.counts)},
                        {"neighbours", std::move(rows)},
                        {"next", pager.next()}});
}

Json dependency_json(const operations::Dependency& dependency) {
  Json row{{"depth", dependency.depth},
           {"product", dependency.product},
           {"producer", nullptr},
           {"state", nullptr},
           {"source", report::describe_source(dependency)}};

  if (const auto* run = std::get_if<operations::Dependency::Run>(&dependency.source)) {
    row["producer"] = run->id;
    row["state"] = report::json_state(run->state);
  } else if (const auto* exempt = std::get_if<operations::ExemptRun>(&dependency.source)) {
    row["producer"] = exempt->id;
  }
  return row;
}

http::Response list_upstream(const Call& call) {
  Pager pager(call.parameters, 200, 5000);
  Json answer;
  Json rows = Json::array();

  operations::upstream(
      call.context, std::array{call.run()},
      [&](const operations::UpstreamRoot& root) {
        answer = {{"id", root.id},
                  {"state", store::name_of(root.state)},
                  {"is_in_plan", root.is_in_plan}};
      },
      [&](const operations::Dependency& dependency) {
        if (pager.takes_row()) {
          rows.push_back(dependency_json(dependency));
        }
      },
      [&] { return pager.has_more(); });

  answer["dependencies"] = std::move(rows);
  answer["next"] = pager.next();
  return json_response(answer);
}

}  // namespace

void add_graph_routes(Router& router) {
  router.get("/graph", graph_centre_names + Names{"up", "down"}, get_graph);
  router.get("/graph/neighbours",
             graph_centre_names + paging_names + Names{"side", "standing", "search"},
             list_neighbours);
  router.get("/runs/{id}/upstream", paging_names + Names{"date"}, list_upstream);
}

}  // namespace pwc::console::api
