#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/services.h"

namespace pwc::scheduler {

// The watcher shares what is known of paths between runs, and says when one is worth another look.
class InputWatcher {
 public:
  using Round = std::int64_t;

  // Freshness decides which answers one check of a run's inputs takes.
  struct Freshness {
    // An answer counts if its question was put in the round in which the check began, or later.
    Round round = 0;
    Time began;

    // A lenient check also takes an older answer that was costly, until that path's next look is
    // due. Such a check can only tell that the run still waits.
    bool is_lenient = false;
  };

  explicit InputWatcher(Probe& probe) : probe_(probe) {}

  ProbeId probe_for(const plan::Plan& plan) { return probe_.probe_for(plan); }

  Round round() const { return round_; }

  void begin_round() { ++round_; }

  // The result is empty while the answer is to come. `asker` is then among those whom `saw` gives.
  std::optional<ProbeResult> look(ProbeId probe_id, const std::string& path, const Freshness& since,
                                  NodeId asker);

  // The last answer counts, however old it is.
  bool was_missing(ProbeId probe_id, const std::string& path) const;

  // The new questions are handed to the probe.
  void ask();

  // The result lists the runs that now have all the answers they were waiting for.
  std::vector<NodeId> saw(ProbeId probe_id, const std::string& path, ProbeResult probe_result,
                          Time now);

  // A path is dropped unless a check that began at that time or later has wanted it.
  void forget(Time before);

 private:
  struct Entry {
    ProbeResult probe_result;
    Round answered = -1;
    std::optional<Round> asked;
    std::vector<NodeId> askers;
    Time wanted = Time::min();

    Duration pause{};
    Time next_look = Time::min();
  };

  Probe& probe_;
  Round round_ = 0;
  absl::flat_hash_map<std::pair<ProbeId, std::string>, Entry> entries_;
  absl::flat_hash_map<NodeId, std::size_t> answers_owed_;
  std::map<ProbeId, std::vector<std::string>> questions_;
};

}  // namespace pwc::scheduler
