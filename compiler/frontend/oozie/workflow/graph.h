// A workflow's nodes and transitions are the same for every job that runs it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie::workflow {

struct Transition {
  std::size_t target = 0;
  source::Location location;

  // The workflow has no node of the name that is written, so the target is the likeliest one.
  bool is_guess = false;
};

struct Node {
  enum class Kind : std::uint8_t { Start, End, Kill, Decision, Fork, Join, Action };

  Kind kind = Kind::Start;
  std::string name;
  const xml::Element* element = nullptr;

  // These are an action's ok and error, a fork's paths, or a decision's cases and then its default.
  std::vector<Transition> transitions;

  // A run can get from here to the end with no action failing.
  bool can_succeed = false;

  // Of the transitions, a run in which no action fails takes only the first so many.
  std::size_t ways_of_success(std::size_t ways) const { return kind == Kind::Action ? 1 : ways; }

  source::Location name_location() const {
    return kind == Kind::Start ? element->location : element->attribute("name").location;
  }
};

struct Graph {
  // The nodes are in the order of the file, so the start is first.
  std::vector<Node> nodes;

  // The order has the nodes that the start leads to, each before all that it leads to.
  std::vector<std::size_t> order;

  // A name that is repeated or missing, or a loop, has its finding. The graph is then mended, so
  // that the nodes can still be checked, and must not run.
  bool is_sound = true;

  // The result is null if there is no such node.
  const Node* find(std::string_view name) const;
};

Graph build_graph(const xml::Element& workflow, diagnostics::Diagnostics& out);

// The result is the name of a node that this one may be a slip for.
std::optional<std::string> similar_node(const Graph& graph, std::string_view name);

// This marks the node, and all that it leads to.
void mark_all_after(std::size_t first, const Graph& graph, std::vector<bool>& is_marked);

}  // namespace pwc::frontend::oozie::workflow
