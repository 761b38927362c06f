// A graph shows the runs of some dates, and what each waits for.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::inspect {

enum class NodeId : std::uint32_t {};

struct Node {
  enum class Kind : std::uint8_t {
    Run,
    OtherDates,  // runs of one job that lie outside the graph's dates
    Outside,     // data, or products declared external, that no job makes
    Missing,     // other products that no job makes
    Product      // stands between many producers and many consumers, in place of all their edges
  };

  Kind kind = Kind::Run;

  // The names are the ids of runs or the names of products. Only `Run` and `Product` have just one.
  std::vector<std::string> names;

  // Only a node of the kind `Run` uses this.
  plan::Run run;

  // The label is the name, or the first of several and how many follow.
  std::string label() const;
};

// `to` waits for `from`.
struct Edge {
  NodeId from{};
  NodeId to{};

  auto operator<=>(const Edge&) const = default;
};

struct Graph {
  support::Store<NodeId, Node> nodes;

  // The edges are sorted, and none is repeated.
  std::vector<Edge> edges;
};

// The first nodes are `runs`, in order.
Graph make_graph(const plan::Plan& plan, const std::vector<plan::Run>& runs);

// By `job` a user means the run with this id, or else the runs of the job with this name, with or
// without its type and date.
std::vector<NodeId> find_runs(const Graph& graph, const plan::Plan& plan, std::string_view job);

// The result keeps these nodes, and all that is upstream or downstream of them.
Graph focus_on(const Graph& graph, const std::vector<NodeId>& centres);

}  // namespace pwc::inspect
