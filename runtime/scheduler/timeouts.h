// A run that waits in vain for its producers or its data gives up.

#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/timing.h"
#include "runtime/scheduler/waiting_runs.h"

namespace pwc::scheduler {

// At this time the run's `[wait_limits]` is over, under the clock.
std::optional<Time> wait_limit_of(const Graph& graph, NodeId id);

// This class keeps the runs whose waits have an end, and says which of them are to give up.
class Timeouts {
 public:
  Timeouts(Graph& graph, const WaitingRuns& waiting_runs, Timing timing)
      : graph_(graph), waiting_runs_(waiting_runs), timing_(timing) {}

  std::optional<Time> wait_limit_of(NodeId id) const {
    return timing_ == Timing::Ignored ? std::nullopt : scheduler::wait_limit_of(graph_, id);
  }

  // Without a time, the run is taken out. The producers are those that the graph has no edges from,
  // as for `latest`.
  void set(NodeId id, std::optional<Time> time, std::vector<store::RunKey> producers = {});

  // Whether a run has hope also depends on producers that other processes are to run. This adds
  // what those need to the graph, within a transaction.
  void link_producers();

  // A run is left out while it has hope: something that it waits for is running, is about to, or is
  // paused. Otherwise a late tick would give it up just before running its producer.
  std::vector<NodeId> overdue(Time now) const;

 private:
  struct Wait {
    Time end;
    std::vector<store::RunKey> producers;
  };

  bool gives_hope(NodeId id, Time now) const;
  std::vector<bool> runs_with_hope(Time now) const;

  Graph& graph_;
  const WaitingRuns& waiting_runs_;
  Timing timing_;

  std::map<NodeId, Wait> waits_;
  std::set<std::pair<Time, NodeId>> runs_by_time_;
  std::size_t nodes_seen_ = 0;
};

}  // namespace pwc::scheduler
