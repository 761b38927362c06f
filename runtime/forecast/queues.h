// After play, these tell which queue a run stood in from when it was ready until it started.

#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "runtime/forecast/forecast.h"
#include "runtime/forecast/simulation.h"
#include "runtime/scheduler/pools.h"

namespace pwc::forecast {

class Queues {
 public:
  explicit Queues(const Simulation& simulation);

  // The run has succeeded in play, and started later than it was ready.
  Wait queue_of(NodeId id, Time ready);

 private:
  // A limit is a pool, or a coordinator's concurrency.
  struct Limit {
    store::ProjectId scope{};
    Wait::Kind kind = Wait::Kind::Pool;
    std::string_view name;
    std::int64_t size = 0;

    bool operator<(const Limit& other) const {
      return std::tie(scope, kind, name) < std::tie(other.scope, other.kind, other.name);
    }
  };

  // Both lists are sorted.
  struct Use {
    std::vector<Time> starts;
    std::vector<Time> finishes;

    std::int64_t just_before(Time time) const;
  };

  std::vector<Limit> limits_of(NodeId id);

  const scheduler::Graph& graph_;
  scheduler::Pools pools_;
  std::map<Limit, Use> uses_;
};

}  // namespace pwc::forecast
