// The state of a run, and what it waits for, in words.

#pragma once

#include <map>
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

// Why a product is not there: one for each producer that holds it back.
std::vector<Reason> reasons_for_lack(const Graph& graph, ProductId id);

// A start time or a retry that is still to come.
std::optional<std::string> time_reason(const Graph& graph, NodeId id, Timing timing, Time now);

// What `exec_node` and `exec_host` ask for.
std::optional<std::string> placement_reason(const Graph& graph, NodeId id);

// Which runs take up the throttles and the concurrency limits of coordinators.
class Occupancy {
 public:
  explicit Occupancy(store::Store& store);

  // The limit that holds back an action that waits.
  std::optional<std::string> throttle_reason(const Graph& graph, NodeId id) const;
  std::optional<std::string> concurrency_reason(const Graph& graph, NodeId id) const;

 private:
  struct Occupants {
    std::int64_t count = 0;
    std::string first_id;
  };

  using ByJob = std::map<std::string, Occupants>;

  static void add(ByJob& jobs, const Record& record);
  static Occupants occupants_of(const ByJob& jobs, const std::string& job);

  ByJob past_throttle_;
  ByJob running_;
};

// Follows the id of a producer that is not registered: "succeeded, and was pruned".
std::string describe_exemption(const Graph& graph, NodeId producer, Exemption exemption);

std::string describe_assumption(const Graph& graph, const Assumption& assumption);

// Why the catalog has no run for a record.
std::string describe_orphan(const PlanCatalog& catalog, const Record& record);

}  // namespace pwc::scheduler
