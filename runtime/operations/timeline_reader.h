// A reader finds the runs and the critical paths of a timeline, within one transaction.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/operations/timeline.h"
#include "runtime/scheduler/graph.h"

namespace pwc::operations {

// The run has yet to be registered, is waiting or is running.
inline bool is_under_way(std::optional<store::State> state) {
  return !state || state == store::State::Waiting || state == store::State::Running;
}

// The store may have moved on since the forecast was made, so a record that has ended counts first.
class TimelineReader {
 public:
  // The forecast is null if there is none.
  TimelineReader(scheduler::PlanCatalog& catalog, store::Store& store,
                 const forecast::Forecast* forecast);

  std::vector<TimelineRun> runs_on(time::Day date);

  // The result has the few paths that tell most, of which no two begin with the same run unless one
  // of them is chosen or is the last. The chosen run may be null.
  std::vector<CriticalPath> paths_of(const Timeline& timeline, const TimelineRun* chosen);

 private:
  // A run is on a path, and waited for nothing that is known of after this time.
  struct Link {
    store::RunKey key;
    std::optional<store::Time> ready;
  };

  TimelineRun run_of(const store::Record& record);
  TimelineRun run_of(const store::RunKey& key);

  void add_paths(CriticalPath::Reason reason, const std::vector<const TimelineRun*>& ends,
                 std::size_t most, std::vector<CriticalPath>& paths);
  CriticalPath path_to(const TimelineRun& end, CriticalPath::Reason reason);
  std::optional<store::RunKey> follow_record(Link& link);

  scheduler::PlanCatalog& catalog_;
  store::Store& store_;
  const forecast::Forecast* forecast_;
  absl::flat_hash_map<store::RunKey, forecast::RunIndex> expected_;

  scheduler::History history_;
  scheduler::Graph graph_;
};

}  // namespace pwc::operations
