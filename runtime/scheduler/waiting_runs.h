#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/slots.h"

namespace pwc::scheduler {

// The phase says what a selected run that has the state `waiting` is waiting for.
enum class Phase : std::uint8_t {
  None,         // it has another state, or is both blocked and meant for elsewhere
  Early,        // its time
  Retrying,     // the time of its next attempt
  Elsewhere,    // a worker with its node, or on its host
  Throttled,    // its coordinator's waiting actions to become fewer
  Blocked,      // its producers
  Checking,     // a probe's answer
  MissingData,  // data
  CannotLook,   // data that there is no way to look for
  Ready         // a free slot, and its coordinator's concurrency
};

// This class keeps each waiting run in its phase, and decides whose turn it is.
class WaitingRuns {
 public:
  explicit WaitingRuns(const Graph& graph) : graph_(graph) {}

  Phase phase(NodeId id) const;

  // The queue is for a run that becomes ready.
  void move(NodeId id, Phase phase, Queue queue = Queue::Common);

  Queue queue(NodeId id) const { return places_[support::index_of(id)].queue; }

  std::size_t count(Phase phase) const { return counts_[static_cast<std::size_t>(phase)]; }

  // The runs come in the order of selection. A coordinator's are left out while it has a check
  // under way, so that slow probes cannot keep it checking for ever.
  std::vector<NodeId> missing_data() const;

  std::vector<NodeId> blocked_actions() const;

  // The count covers the runs of a job that any process is running.
  void count_running(const std::string& job, int change);

  // The oldest action that its throttle now lets through is next.
  std::optional<NodeId> next_to_create();

  // Given slots, it looks only at the queues that a free one serves.
  std::optional<NodeId> next_to_start(const Slots* slots = nullptr) const;

  // Runs become ready in the order of their tickets.
  std::uint64_t ticket(NodeId id) const { return places_[support::index_of(id)].ticket; }

  std::uint64_t next_ticket() const { return next_ticket_; }

 private:
  // Runs are ranked by priority, then by date, time and ticket.
  using Rank = std::tuple<std::int64_t, time::Day, time::Instant, std::uint64_t>;

  // The actions of one coordinator are kept by nominal time.
  struct Coordinator {
    const plan::Controls* controls = nullptr;
    std::map<time::Instant, NodeId> throttled;
    std::map<time::Instant, NodeId> ready;
    std::set<time::Instant> checking;
    std::int64_t waiting = 0;
    std::int64_t running = 0;

    // The head is the action that may start, and stands in line for all of them.
    std::optional<NodeId> head;
  };

  struct Place {
    Phase phase = Phase::None;
    bool counts_as_waiting = false;
    std::uint64_t ticket = 0;
    std::int64_t priority = 0;
    Queue queue = Queue::Common;
    Coordinator* coordinator = nullptr;
  };

  Place& place_of(NodeId id);
  void update_queues(NodeId id, Place& place, bool is_entering);
  void update_coordinator(NodeId id, const Place& place, bool is_entering);
  void line_up(NodeId id, bool is_entering);
  void renew_head(Coordinator& coordinator);
  static std::optional<NodeId> head_of(const Coordinator& coordinator);

  const Graph& graph_;
  std::vector<Place> places_;
  std::array<std::size_t, static_cast<std::size_t>(Phase::Ready) + 1> counts_{};
  std::uint64_t next_ticket_ = 0;

  std::map<Queue, std::map<Rank, NodeId>> lines_;
  std::set<NodeId> missing_data_;
  std::set<NodeId> blocked_actions_;

  std::map<std::string, Coordinator> coordinators_;
  std::vector<Coordinator*> coordinators_to_refill_;
};

}  // namespace pwc::scheduler
