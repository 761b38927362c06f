// A graph shows the runs of some dates, or the jobs on all dates, and what each waits for.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/inspect/flow.h"
#include "compiler/inspect/run_formats.h"
#include "runtime/plan/plan.h"

namespace pwc::inspect {

enum class NodeId : std::uint32_t {};

struct Node {
  enum class Kind : std::uint8_t {
    Run,
    Job,
    OtherDates,  // runs of one job that lie outside the graph's dates
    Outside,     // data, or external or awaited products, that no job makes
    Missing,     // other products that no job makes
    Product      // stands between many producers and many consumers, in place of all their edges
  };

  Kind kind = Kind::Run;

  // The names are the ids of runs, or the names of jobs or products. A `Run`, a `Job` and a
  // `Product` have just one.
  std::vector<std::string> names;

  // Only a node of the kind `Run` uses this.
  plan::Run run;

  // Only a node of the kind `Job` has any.
  std::vector<plan::JobId> templates;

  // The label is the name, or the first of several and how many follow.
  std::string label() const;
};

// The node is a run or a job. Its source comes first.
std::vector<Detail> details_of(const Node& node, const plan::Plan& plan);

// `to` waits for `from`.
struct Edge {
  NodeId from{};
  NodeId to{};

  auto operator<=>(const Edge&) const = default;
};

struct Graph {
  bool shows_jobs = false;
  support::Store<NodeId, Node> nodes;

  // The edges are sorted, and none is repeated.
  std::vector<Edge> edges;
};

// A product that would take too many edges gets a node of its own.
bool needs_hub(std::size_t producers, std::size_t consumers);

// The first nodes are `runs`, in order.
Graph make_graph(const plan::Plan& plan, const std::vector<plan::Run>& runs);

// The nodes refer to the flow's plan.
Graph make_job_graph(const Flow& flow);

// By `job` a user means the run with this id, or else the job with this name or its runs, with or
// without its type and date.
std::vector<NodeId> find_jobs(const Graph& graph, const plan::Plan& plan, std::string_view job);

// The result keeps these nodes, and all that is upstream or downstream of them.
Graph focus_on(const Graph& graph, const std::vector<NodeId>& centres);

}  // namespace pwc::inspect
