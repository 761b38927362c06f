// These give as much of the graph around a run or job as one can read, and list the rest.

#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/graph_node.h"
#include "runtime/operations/run_status.h"

namespace pwc::operations {

struct GraphCentre {
  // The graph around a job has jobs for nodes, and that around a run has runs.
  bool is_job = false;
  std::string name;

  // It says which run is meant, or up to when the runs of jobs count.
  std::optional<time::Day> date;
};

struct DetailedNode {
  GraphNode node;

  // Only a node with a registered run has one.
  std::optional<RunStatus> status;
};

using StandingCounts = std::map<Standing, std::size_t>;

struct GraphAround {
  struct Node : DetailedNode {
    // These count its neighbours, whether the graph has them or not.
    std::size_t upstream = 0;
    std::size_t downstream = 0;
  };

  // Nodes are named by their positions. `to` needs `from`.
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    std::vector<std::string> products;
  };

  // A rest sums up the neighbours that are left out on one side of each of its owners.
  struct Rest {
    Side side = Side::Upstream;
    std::vector<std::size_t> owners;
    StandingCounts counts;
  };

  time::Day date = 0;

  // The centre comes first.
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Rest> rests;

  // Some nodes within the depths were not followed, for lack of room.
  bool is_full = false;

  // A product had too many consumers to count, so only those of the nearest dates are.
  bool is_cut_short = false;
};

struct GraphDepths {
  std::size_t upstream = 0;
  std::size_t downstream = 0;
};

// What is unfinished is followed first, so that the way to a failure is not crowded out.
GraphAround graph_around(const Context& context, const GraphCentre& centre, GraphDepths depths);

struct Neighbour : DetailedNode {
  std::vector<std::string> products;
};

struct Neighbours {
  // These count all of them, listed or not.
  StandingCounts counts;
  std::vector<Neighbour> listed;
};

// `is_listed` is asked about each of the centre's neighbours on one side, the most worrying first.
Neighbours neighbours_of(const Context& context, const GraphCentre& centre, Side side,
                         const std::function<bool(const GraphNode&)>& is_listed);

}  // namespace pwc::operations
