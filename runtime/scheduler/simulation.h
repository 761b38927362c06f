// The real scheduler on a virtual clock, in a world where nothing goes wrong: every job succeeds a
// second after it starts, and all outside data is there.

#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {

class Simulation final : Clock, Runner, Probe, Observer {
 public:
  // The graph is empty, and the store is the simulation's alone.
  Simulation(Graph& graph, store::Store& store, std::size_t slots, Time start);

  // Plays the runs, which are registered, until no more of them can start. Throws
  // std::runtime_error if the scheduler gives up.
  void play(std::span<const plan::Run> runs);

  const Tally& tally() const { return scheduler_.tally(); }

  Time now() override { return now_; }

 private:
  // Gives whether there were any.
  bool deliver_answers();

  void start(Attempt attempt) override;
  void look(std::vector<std::string> paths) override;

  void reclaim(const Record& /*record*/) override {}

  void stop_all() override {}

  void notify(const Notification& /*notification*/, const Record& /*record*/) override {}

  void changed(const Record& /*record*/, State /*previous*/) override {}

  void remark(const std::string& /*text*/) override {}

  Time now_;
  Scheduler scheduler_;

  // By the time at which each ends.
  std::multimap<Time, RowId> attempts_;

  std::vector<std::string> questions_;
};

}  // namespace pwc::scheduler
