// A workflow's nodes and transitions are the same for every job that runs it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie::workflow {

struct Transition {
  std::size_t target = 0;
  source::Location location;
};

struct Node {
  enum class Kind : std::uint8_t { Start, End, Kill, Decision, Fork, Join, Action };

  Kind kind = Kind::Start;
  std::string name;
  const xml::Element* element = nullptr;

  // These are an action's ok and error, a fork's paths, or a decision's cases and then its default.
  std::vector<Transition> transitions;

  source::Location name_location() const {
    return kind == Kind::Start ? element->location : element->attribute("name").location;
  }
};

struct Graph {
  // The nodes are in the order of the file, so the start is first.
  std::vector<Node> nodes;

  // The order has the nodes that the start leads to, each before all that it leads to.
  std::vector<std::size_t> order;
};

// A name that is repeated or missing, or a loop of transitions, gives findings and no graph.
std::optional<Graph> build_graph(const xml::Element& workflow, diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::oozie::workflow
