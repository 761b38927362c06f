#include <array>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/inspect/graph/formats.h"
#include "embedded/graph_page_script.h"
#include "embedded/graph_page_style.h"
#include "embedded/page_html.h"
#include "runtime/support/json.h"

namespace pwc::inspect {
namespace {

using support::Json;

// A job that needs every day since a launch would otherwise fill the page with names.
constexpr std::size_t max_listed_names = 100;

Json section(std::string_view label, std::vector<std::string> values) {
  if (label != "command" && values.size() > max_listed_names) {
    const std::size_t left_out = values.size() - max_listed_names;
    values.resize(max_listed_names);
    values.push_back(fmt::format("and {} more", left_out));
  }
  return Json::array({label, values});
}

// Neighbouring details with one label make a section.
Json sections_of(const std::vector<Detail>& details) {
  Json sections = Json::array();

  for (auto detail = details.begin(); detail != details.end();) {
    const std::string_view label = detail->label;
    std::vector<std::string> values;
    for (; detail != details.end() && detail->label == label; ++detail) {
      values.push_back(detail->value);
    }
    sections.push_back(section(label, std::move(values)));
  }
  return sections;
}

Json page_node(const Node& node, const plan::Plan& plan) {
  constexpr std::array kinds{"run", "job", "other-dates", "outside", "missing", "product"};

  Json object;
  object["kind"] = kinds.at(static_cast<std::size_t>(node.kind));
  object["label"] = node.label();

  if (node.kind == Node::Kind::Run &&
      std::holds_alternative<plan::Action>(plan.jobs[node.run.job].work)) {
    object["kind"] = "action";
  }

  if (node.kind == Node::Kind::Run || node.kind == Node::Kind::Job) {
    object["sections"] = sections_of(details_of(node, plan));
  } else {
    const bool is_runs = node.kind == Node::Kind::OtherDates;
    object["sections"] = Json::array({section(is_runs ? "runs" : "names", node.names)});
  }
  return object;
}

}  // namespace

std::string to_html(const Graph& graph, const plan::Plan& plan, const std::string& title,
                    std::optional<NodeId> focus) {
  Json data;
  data["title"] = title;
  data["noun"] = graph.shows_jobs ? "job" : "run";
  data["focus"] = focus ? Json(*focus) : Json();

  Json& nodes = data["nodes"] = Json::array();
  for (const Node& node : graph.nodes) {
    nodes.push_back(page_node(node, plan));
  }

  Json& edges = data["edges"] = Json::array();
  for (const auto [from, to] : graph.edges) {
    edges.push_back(Json::array({from, to}));
  }

  // Without a `<`, nothing in the data can end the element that holds it.
  const std::string json = absl::StrReplaceAll(support::to_json_text(data), {{"<", "\\u003c"}});

  return absl::StrReplaceAll(std::string(embedded::page_html),
                             {{"/*STYLE*/", std::string(embedded::graph_page_style)},
                              {"/*DATA*/", json},
                              {"/*SCRIPT*/", std::string(embedded::graph_page_script)}});
}

}  // namespace pwc::inspect
