// These check that a run's data is there: an action's inputs, or a PBC job's outside paths and
// awaited products.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/el/calls.h"
#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/input_watcher.h"

namespace pwc::scheduler {

struct InputReason {
  enum class Kind : std::uint8_t {
    Missing,
    NotProvided,     // The path is the name of an awaited product.
    AwaitsProducer,  // The `producer` makes the path, and has yet to succeed.
    CannotLook,      // The `error` says why.
    TooManyMissing,  // A search has given up, and the path is one of those that it missed.
    BelowMinimum     // The `min` of the input logic is not met, which names no path.
  };

  Kind kind = Kind::Missing;
  std::string path;
  std::string producer;
  std::string error;
};

// A run's note holds these words, such as "waits for /data/_SUCCESS, which is missing".
std::string describe(const InputReason& reason);

// The last look of any runtime did not find all of the waiting run's outside data.
bool lacks_data(const Progress& progress);

// That was since the look itself failed.
bool has_failed_look(const Progress& progress);

struct InputStatus {
  // Each outweighs those before it. While anything is unknown that could change their choice,
  // `or` and `latest` do not decide.
  enum class Kind : std::uint8_t { Ready, Missing, Failed, Impossible, Pending };

  Kind kind = Kind::Ready;

  // The weightiest comes first.
  std::vector<InputReason> reasons;

  el::RunFacts facts;

  // These runs make some of the missing data, and have yet to end. The flag is set if the job of
  // one is paused.
  std::vector<store::RunKey> awaited_producers;
  bool awaits_paused_producer = false;

  // No registered run makes some of the data.
  bool has_outside_data = false;
};

// The run is linked, and no producer holds it back. An action was `created`, and has `waited` as
// its timeout counts. A simulation `assumes_provisions`.
InputStatus check_inputs(const Graph& graph, NodeId id, InputWatcher& input_watcher,
                         const InputWatcher::Freshness& since, Time created, Duration waited,
                         bool assumes_provisions = false);

}  // namespace pwc::scheduler
