// A simulation runs the real scheduler on a virtual clock, in a world where nothing goes wrong:
// every job succeeds, and all outside data is there when it is looked for.

#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/forecast/overlay_store.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::forecast {

using scheduler::NodeId;
using store::Duration;
using store::State;
using store::Time;

// A timetable says how the runs of a simulation go.
class Timetable {
 public:
  virtual ~Timetable() = default;

  virtual Duration duration_of(NodeId id) const = 0;

  // The run is held back until then, as if it were not registered or lacked its data.
  virtual std::optional<Time> not_before(NodeId id) const = 0;
};

class Simulation final : scheduler::Clock,
                         scheduler::Runner,
                         scheduler::Probe,
                         scheduler::Observer {
 public:
  // The catalog is the store's. The store is only read, within a transaction that outlasts this.
  Simulation(store::Store& store, scheduler::PlanCatalog& catalog, scheduler::Policy policy,
             Time start);

  // A run is added with its record. If that has no row, it is as if the run were registered now.
  void add(const plan::Run& run, store::Record record);

  // The scheduler takes on the runs that were added, and the graph then has their producers too.
  void take_on();

  // The run is recorded as running, and its attempt ends in this way. It has a slot of the node.
  void inherit(NodeId id, std::size_t worker_node, Time end, scheduler::Outcome::Kind outcome);

  // Play ends when no more runs can start. It throws std::runtime_error if the scheduler gives up.
  void play(const Timetable& timetable);

  const scheduler::Graph& graph() const { return graph_; }

  const scheduler::Tally& tally() const { return scheduler_.tally(); }

  // These runs have succeeded in play. Each comes after its producers.
  std::span<const NodeId> successes() const { return successes_; }

  Time now() override { return now_; }

 private:
  scheduler::Policy simulated(scheduler::Policy policy);
  void step();

  // The result is the end of time if there is none.
  Time next_event() const;

  // The result says whether there were any answers.
  bool deliver_answers();

  void start(scheduler::Attempt attempt) override;
  void look(scheduler::ProbeId probe_id, std::vector<std::string> paths) override;
  void changed(const store::Record& record, State previous) override;

  scheduler::ProbeId probe_for(const plan::Plan& /*plan*/) override { return {}; }

  void reclaim(const store::Record& /*record*/) override {}

  void stop(store::RowId /*row*/) override {}

  void stop_all() override {}

  void notify(const scheduler::Notification& /*notification*/,
              const store::Record& /*record*/) override {}

  void warned(const std::string& /*text*/) override {}

  Time now_;
  const Timetable* timetable_ = nullptr;

  OverlayStore store_;
  scheduler::History history_;
  scheduler::Graph graph_;
  scheduler::Scheduler scheduler_;

  std::vector<plan::Run> added_;

  // Attempts are ordered by the time at which each ends.
  std::multimap<Time, std::pair<store::RowId, scheduler::Outcome::Kind>> attempts_;

  std::vector<std::string> questions_;
  std::vector<NodeId> successes_;
};

}  // namespace pwc::forecast
