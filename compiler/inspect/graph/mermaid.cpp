#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/inspect/graph/formats.h"

namespace pwc::inspect {
namespace {

bool is_word_byte(char c) {
  return absl::ascii_isalnum(c) || (c & 0x80) != 0;
}

// A label is read as Markdown and as HTML. Punctuation becomes entities, but for the joints
// inside a word, which mean nothing to either.
std::string mermaid_label(const std::string& text) {
  std::string label;

  for (std::size_t index = 0; index < text.size(); ++index) {
    const char c = text[index];
    const bool is_joint = std::string_view(" _-/").find(c) != std::string_view::npos && index > 0 &&
                          is_word_byte(text[index - 1]) && is_word_byte(text[index + 1]);

    if (is_word_byte(c) || is_joint) {
      label += c;
    } else {
      label += fmt::format("#{};", std::max<int>(c, ' '));
    }
  }
  return label.empty() ? " " : label;
}

std::string mermaid_shape(const Node& node) {
  const std::string label = "\"" + mermaid_label(node.label()) + "\"";

  switch (node.kind) {
    case Node::Kind::OtherDates:
      return "(" + label + "):::other";
    case Node::Kind::Outside:
      return "[(" + label + ")]";
    case Node::Kind::Missing:
      return "([" + label + "]):::missing";
    case Node::Kind::Product:
      return "([" + label + "])";
    case Node::Kind::Run:
    case Node::Kind::Job:
      break;
  }
  return "(" + label + ")";
}

}  // namespace

std::string to_mermaid(const Graph& graph) {
  std::string text = "flowchart LR\n";
  text += "  classDef other fill:none,stroke-dasharray:4 3\n";
  text += "  classDef missing fill:none,stroke:red,stroke-dasharray:4 3\n";

  std::size_t index = 0;
  for (const Node& node : graph.nodes) {
    text += fmt::format("  n{}{}\n", index++, mermaid_shape(node));
  }

  for (const auto [from, to] : graph.edges) {
    text += fmt::format("  n{} --> n{}\n", support::index_of(from), support::index_of(to));
  }
  return text;
}

}  // namespace pwc::inspect
