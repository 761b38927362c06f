#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/logs.h"
#include "runtime/operations/reasons.h"
#include "runtime/operations/steps.h"
#include "runtime/scheduler/inputs.h"
#include "runtime/scheduler/slots.h"

namespace pwc::operations {

// This is the run that was asked about.
struct RootRun {
  std::string id;
  store::State state = store::State::Waiting;
  std::string note;
};

// The producer of this need has its reasons elsewhere in the tree.
struct RepeatedNeed {
  UnmetNeed need;
};

struct CoordinatorLimit {
  enum class Kind : std::uint8_t { Throttle, Concurrency };

  Kind kind = Kind::Throttle;
  std::int64_t limit = 0;

  // This is the first of the actions that take the limit up. A limit of 0 has none.
  std::string first_run;
};

// The run lacks only a runtime with a free slot.
struct CanStart {
  scheduler::Placement placement;

  // It is part of a backfill, so today's runs go first.
  bool gives_way = false;

  // An UnseenData goes with this.
  bool needs_unseen_data = false;
};

// A runtime wrote this note when it looked for the run's data, and none has found otherwise since.
struct RecordedLook {
  std::string note;
  std::optional<store::Time> since;
};

// The run needs outside data, which was not looked for. No runtime has noted that it is missing.
struct UnseenData {
  std::string path;
  std::size_t more = 0;
};

// The run is recorded as running, and its runtime has died.
struct LostRuntime {};

// This producer has to be backfilled or marked as done.
struct UnregisteredRun {
  std::string id;
  time::Day date = 0;

  // This is the file that its project was deployed from, if that is known.
  std::string plan;
};

// A line is about the root, or else about the producer of the nearest UnmetNeed above it that has
// less depth.
struct WhyLine {
  using Fact =
      std::variant<RootRun, Orphan, std::vector<Step>, FailedCommand, LostRuntime, UnregisteredRun,
                   TimeWait, CoordinatorLimit, UnmetNeed, RepeatedNeed, scheduler::InputReason,
                   RecordedLook, UnseenData, PausedJob, scheduler::PoolUse, CanStart>;

  Fact fact;
  std::size_t depth = 0;
};

// This follows a run's wait to its roots, depth first, and each run once. It looks for missing data
// afresh, and for that it makes the process's one process::EventLoop.
void why(const Context& context, const RunName& name, const Visit<WhyLine>& visit);

// This does so from the store alone, within the caller's transaction and on any thread. It leaves
// out the RootRun, steps and failed commands. Of outside data it gives what runtimes have recorded.
void why_as_recorded(store::Store& store, const store::Record& run, const Visit<WhyLine>& visit);

}  // namespace pwc::operations
