// A simulation runs the real scheduler on a virtual clock, in a world where nothing goes wrong:
// every job succeeds a second after it starts, and all outside data is there.

#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "runtime/scheduler/scheduler_reloader.h"

namespace pwc::scheduler {

class Simulation final : Clock, Runner, Probe, Observer {
 public:
  // The runs are of the version's plan, and are registered. The store is the simulation's alone.
  Simulation(store::Store& store, const PlanVersion& version, std::span<const plan::Run> runs,
             std::size_t slots, Time start);

  // Play ends when no more runs can start. It throws std::runtime_error if the scheduler gives up.
  void play();

  const Graph& graph() const { return reloader_.graph(); }

  const Tally& tally() { return reloader_.scheduler().tally(); }

  Time now() override { return now_; }

 private:
  // The result says whether there were any answers.
  bool deliver_answers();

  void start(Attempt attempt) override;
  void look(ProbeId probe_id, std::vector<std::string> paths) override;

  ProbeId probe_for(const plan::Plan& /*plan*/) override { return {}; }

  void reclaim(const Record& /*record*/) override {}

  void stop(RowId /*row*/) override {}

  void stop_all() override {}

  void notify(const Notification& /*notification*/, const Record& /*record*/) override {}

  void changed(const Record& /*record*/, State /*previous*/) override {}

  void warned(const std::string& /*text*/) override {}

  Time now_;
  SchedulerReloader reloader_;

  // Attempts are ordered by the time at which each ends.
  std::multimap<Time, RowId> attempts_;

  std::vector<std::string> questions_;
};

}  // namespace pwc::scheduler
