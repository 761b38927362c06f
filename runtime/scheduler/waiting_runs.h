#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/ready_runs.h"

namespace pwc::scheduler {

// The phase says what a selected run that has the state `waiting` is waiting for.
enum class Phase : std::uint8_t {
  None,         // it has another state, or is both blocked and meant for elsewhere
  Early,        // its time
  Retrying,     // the time of its next attempt
  Paused,       // its job to be resumed
  Elsewhere,    // a worker with its node, or on its host
  Throttled,    // its coordinator's waiting actions to become fewer
  Blocked,      // its producers
  Checking,     // a probe's answer
  MissingData,  // data
  CannotLook,   // data that there is no way to look for
  Ready         // a free slot, its pools, and its coordinator's concurrency
};

// This class keeps each waiting run in its phase, and decides whose turn it is.
class WaitingRuns {
 public:
  WaitingRuns(const Graph& graph, Pools& pools) : graph_(graph), pools_(pools), ready_(pools) {}

  Phase phase(NodeId id) const;

  // The line's queue and pools matter only for a run that becomes ready.
  void move(NodeId id, Phase phase, Line line = {});

  const Line& line(NodeId id) const { return places_[support::index_of(id)].line; }

  std::size_t count(Phase phase) const { return counts_[static_cast<std::size_t>(phase)]; }

  // The runs come in the order of selection. A coordinator's are left out while it has a check
  // under way, so that slow probes cannot keep it checking for ever.
  std::vector<NodeId> missing_data() const;

  std::vector<NodeId> throttled(const std::string& job) const;

  // These pools may have opened or closed.
  void reconsider(const std::vector<PoolId>& pools);

  Contenders contenders() const;

  // The oldest action that its throttle now lets through is next.
  std::optional<NodeId> next_to_create();

  // These are the ready runs that no coordinator holds back.
  const ReadyRuns& ready() const { return ready_; }

  // Runs become ready in the order of their tickets.
  std::uint64_t ticket(NodeId id) const { return places_[support::index_of(id)].ticket; }

  std::uint64_t next_ticket() const { return next_ticket_; }

 private:
  struct Coordinator;

  // The actions of one coordinator are kept by nominal time. Those of backfills have a lane of
  // their own, so that today's neither wait behind them nor fill the throttle that they need.
  struct Lane {
    Coordinator* coordinator = nullptr;
    bool gives_way = false;
    std::map<time::Instant, NodeId> throttled;
    std::map<time::Instant, NodeId> ready;
    std::set<time::Instant> checking;
    std::int64_t waiting = 0;

    // The head is the action that may start, and stands in line for all of them.
    std::optional<NodeId> head;
  };

  struct Coordinator {
    const plan::Controls* controls = nullptr;

    // It is set once an action has been ready.
    std::optional<PoolId> concurrency;

    // Today's comes first.
    std::array<Lane, 2> lanes;
  };

  struct Place {
    Phase phase = Phase::None;
    bool counts_as_waiting = false;
    std::uint64_t ticket = 0;
    std::int64_t priority = 0;
    Line line;
    Lane* lane = nullptr;
  };

  Lane* lane_of(NodeId id, bool gives_way);
  void update_queues(NodeId id, Place& place, bool is_entering);
  void update_lane(NodeId id, const Place& place, bool is_entering);
  void line_up(NodeId id, bool is_entering);
  void renew_head(Lane& lane);
  void heed_concurrency(Coordinator& coordinator, NodeId id);
  Rank rank_of(NodeId id) const;
  static std::optional<NodeId> first_of(const Lane& lane);

  const Graph& graph_;
  Pools& pools_;
  std::vector<Place> places_;
  std::array<std::size_t, static_cast<std::size_t>(Phase::Ready) + 1> counts_{};
  std::uint64_t next_ticket_ = 0;

  ReadyRuns ready_;
  std::set<NodeId> missing_data_;

  std::map<std::string, Coordinator> coordinators_;
  std::map<PoolId, Coordinator*> coordinators_by_pool_;
  std::vector<Lane*> lanes_to_refill_;
};

}  // namespace pwc::scheduler
