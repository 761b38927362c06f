// This gives an action's workflow as a graph, with the way that the run has taken through it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/steps.h"

namespace pwc::operations {

struct WorkflowGraph {
  struct Node {
    std::string name;

    // The kind is `action`, `decision`, `fork`, `join`, `end` or `kill`. An action's type is its
    // element, such as `hive`.
    std::string_view kind;
    std::string type;

    bool calls_workflow = false;

    // A node that the run has not come to has none. It is bypassed if the run no longer can.
    std::optional<store::State> state;
    bool is_bypassed = false;

    // Only actions and decisions are recorded as steps.
    std::optional<Step> step;

    // This says why the runtime cannot run the node, if it cannot.
    std::string obstacle;
  };

  // Nodes are named by their positions.
  struct Edge {
    enum class Kind : std::uint8_t { Next, Error, Case, Default };

    std::size_t from = 0;
    std::size_t to = 0;
    Kind kind = Kind::Next;
    bool is_taken = false;

    // Only a case has one.
    std::string condition;
  };

  // The run starts at the first, and edges lead only to later ones. There are none for a PBC run,
  // or for one that is in no plan any more.
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

// `callers` name the steps that lead down to a sub-workflow, and are empty for the action's own.
// There is no result if they lead to none.
std::optional<WorkflowGraph> workflow_graph(const Context& context, const RunName& name,
                                            const std::vector<std::string>& callers);

}  // namespace pwc::operations
