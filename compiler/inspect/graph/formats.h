// In each format of `pwc graph`, whatever a name or a command holds stays text.

#pragma once

#include <optional>
#include <string>

#include "compiler/inspect/graph/graph.h"

namespace pwc::inspect {

std::string to_dot(const Graph& graph, const plan::Plan& plan);
std::string to_mermaid(const Graph& graph);

// The result is one page that needs no network. It opens at `focus`.
std::string to_html(const Graph& graph, const plan::Plan& plan, const std::string& title,
                    std::optional<NodeId> focus);

}  // namespace pwc::inspect
