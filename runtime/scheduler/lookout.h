#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/ports.h"

namespace pwc::scheduler {

// Shares what is known about paths between runs. Time is counted in rounds: a run takes any answer
// to a question that was put in the round in which its check began, or later.
class Lookout {
 public:
  using Round = std::int64_t;

  Round round() const { return round_; }

  void begin_round() { ++round_; }

  // Nothing when the answer is still to come. `asker` is then among those whom `saw` gives.
  std::optional<Sighting> look(const std::string& path, Round since, NodeId asker);

  // The paths to hand to a probe.
  std::vector<std::string> take_questions();

  // Gives the runs that now have all the answers they were waiting for.
  std::vector<NodeId> saw(const std::string& path, Sighting sighting);

  // Call this only while no check is under way.
  void forget();

 private:
  struct Entry {
    Sighting sighting;
    Round answered = -1;
    std::optional<Round> asked;
    std::vector<NodeId> askers;
  };

  Round round_ = 0;
  absl::flat_hash_map<std::string, Entry> entries_;
  absl::flat_hash_map<NodeId, std::size_t> answers_owed_;
  std::vector<std::string> questions_;
};

}  // namespace pwc::scheduler
