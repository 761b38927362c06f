// The state of a run, and what it waits for, in words.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/timing.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

struct Reason {
  // Follows the run's id: "needs `sales` from sh_load_2027-01-05, which failed".
  std::string text;

  // The producer that it names.
  std::optional<NodeId> producer;
};

// Follows the run's id: "failed: exited with status 3".
std::string describe_state(const Progress& progress);

// The needs of a linked run that are not met, with those of their producers that are of interest.
std::vector<Reason> unmet_needs(const Graph& graph, NodeId id,
                                const std::function<bool(NodeId)>& is_of_interest);

// A start time or a retry that is still to come.
std::optional<std::string> time_reason(const Graph& graph, NodeId id, Timing timing, Time now);

// What `exec_node` and `exec_host` ask for.
std::optional<std::string> placement_reason(const Graph& graph, NodeId id);

// The throttle or concurrency that holds an action back. `unfinished` has the store's waiting and
// running runs.
std::optional<std::string> throttle_reason(const Graph& graph, NodeId id,
                                           const std::vector<Record>& unfinished);
std::optional<std::string> concurrency_reason(const Graph& graph, NodeId id,
                                              const std::vector<Record>& unfinished);

// Why one of the graph's assumptions counts as met.
std::string describe_assumption(const Graph& graph, ProductId id);

}  // namespace pwc::scheduler
