#include <set>

#include <fmt/core.h>

#include "compiler/inspect/graph/formats.h"
#include "runtime/support/utf8.h"

namespace pwc::inspect {
namespace {

// Graphviz refuses a string of 16 KiB, and escapes make a text up to five times as long.
constexpr std::size_t max_dot_bytes = 2000;

// Graphviz reads backslash escapes and HTML entities in the text that it shows. In a tooltip, it
// reads the escapes twice.
constexpr std::string_view label_backslash = R"(\\)";
constexpr std::string_view tooltip_backslash = R"(\\\\)";

std::string dot_string(const std::string& text, std::string_view backslash) {
  std::string quoted = "\"";
  for (const char c : support::shortened(text, max_dot_bytes)) {
    if (c == '\\') {
      quoted += backslash;
    } else if (c == '"') {
      quoted += "\\\"";
    } else if (c == '&') {
      quoted += "&amp;";
    } else if (c == '\n') {
      quoted += "\\n";
    } else {
      quoted += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return quoted + "\"";
}

std::string tooltip_of(const Node& node, const plan::Plan& plan) {
  std::string text;
  for (const Detail& detail : details_of(node, plan)) {
    if (detail.label == "source" || detail.label == "command") {
      text += (text.empty() ? "" : "\n") + detail.value;
    }
  }
  return text;
}

std::string dot_attributes(const Node& node, const plan::Plan& plan) {
  switch (node.kind) {
    case Node::Kind::OtherDates:
      return R"(style="rounded,dashed", color=gray50, fontcolor=gray40)";
    case Node::Kind::Outside:
      return "shape=cylinder, style=solid";
    case Node::Kind::Missing:
      return "shape=ellipse, style=dashed, color=red, fontcolor=red";
    case Node::Kind::Product:
      return "shape=ellipse, style=solid";
    case Node::Kind::Run:
    case Node::Kind::Job:
      break;
  }
  return "tooltip=" + dot_string(tooltip_of(node, plan), tooltip_backslash);
}

}  // namespace

std::string to_dot(const Graph& graph, const plan::Plan& plan) {
  std::string text = "digraph pwc {\n  rankdir=LR;\n";
  text += "  node [shape=box, style=rounded, fontname=\"sans-serif\"];\n";

  // A node is named by its label, so that the file reads well, unless another has that name.
  support::Store<NodeId, std::string> names;
  std::set<std::string> labels;

  for (const Node& node : graph.nodes) {
    const std::string label = dot_string(node.label(), label_backslash);
    const bool is_first = labels.insert(label).second;
    const NodeId id = names.add(is_first ? label : fmt::format("\"\\#{}\"", names.size()));

    text += fmt::format("  {} [label={}, {}];\n", names[id], label, dot_attributes(node, plan));
  }

  for (const auto [from, to] : graph.edges) {
    text += fmt::format("  {} -> {};\n", names[from], names[to]);
  }
  return text + "}\n";
}

}  // namespace pwc::inspect
