#include <vector>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"

namespace pwc::frontend::oozie::workflow {

// A chain that is cut off is one mistake, at its head. A spare `<kill>` leaves no work undone.
void check_unreachable_node(const Graph& graph, diagnostics::Diagnostics& out) {
  std::vector<bool> is_target(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    for (const Transition& transition : node.transitions) {
      is_target[transition.target] = true;
    }
  }

  std::vector<bool> is_covered(graph.nodes.size());
  mark_all_after(0, graph, is_covered);

  // What is left after the heads is a ring, which has none.
  for (const bool wants_heads : {true, false}) {
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
      const Node& node = graph.nodes[index];
      if (is_covered[index] || node.kind == Node::Kind::Kill || (wants_heads && is_target[index])) {
        continue;
      }

      out.report(diagnostics::rules::unreachable_node, node.name_location(),
                 fmt::format("no path from the start leads to `{}`", node.name))
          .help("add a transition to it, or remove it and what only it leads to");
      mark_all_after(index, graph, is_covered);
    }
  }
}

}  // namespace pwc::frontend::oozie::workflow
