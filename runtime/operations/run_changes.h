// The operations that change runs by hand share these steps. They choose their runs as readers, so
// that others can go on writing, and hold the store only to check and write what they have chosen.

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/run_selection.h"

namespace pwc::operations {

// No more runs are changed at once, since a change is one transaction.
constexpr std::size_t max_changed_runs = 200'000;

// Both throw an Error. An empty selection never means every run.
void require_selection(const RunSelection& selection);
void require_few_enough(std::size_t runs, std::size_t most = max_changed_runs);

// A run that is recorded as running has either a live runtime, or has lost it.
struct RunningRuns {
  std::vector<store::Record> attended;
  std::vector<store::Record> lost;
};

RunningRuns running_among(store::Store& store, std::span<const store::Record> runs);

// This returns once no process of these attempts is left on this host, and throws an Error if that
// takes too long.
void end_leftovers(const Context& context, const store::Store& store,
                   std::span<const store::Record> lost);

// A run that is given another state while its processes live could start as a second copy. So this
// throws if one of the runs is attended, and otherwise ends the leftovers.
void require_none_running(const Context& context, store::Store& store,
                          std::span<const store::Record> runs);

// This throws unless the run still has the state and attempt with which it was chosen.
void require_unchanged(const store::Record& chosen, const std::optional<store::Record>& current);

// A change gets a run as it was chosen, and as it is now unless it has been deleted. It gives the
// new progress, or nothing to leave the run alone.
using Change = std::function<std::optional<store::Progress>(
    const store::Record& chosen, const std::optional<store::Record>& current)>;

// A writer is made before the runs are chosen, and so need not read again those that nobody has
// touched since.
class RunWriter {
 public:
  explicit RunWriter(store::Store& store)
      : store_(store), revision_(store.last_revision()), edition_(store.edition()) {}

  store::Store& store() const { return store_; }

  // The changes and their record are written in one transaction. One that would keep other writers
  // waiting for too long is given up, with an Error.
  void write(std::span<const store::Record> runs, store::AuditRecord audit, const Change& change);

  struct Batch {
    // The second has each of these runs as it is now, if it is in the store.
    std::span<const store::Record> chosen;
    std::vector<std::optional<store::Record>> present;

    // The runs that are changed are to be added to it.
    store::AuditRecord& audit;
  };

  // This is the same for a change that may add runs. One that is new has no row.
  void transact(std::span<const store::Record> runs, store::AuditRecord audit,
                const std::function<void(const Batch&)>& work);

 private:
  store::Store& store_;
  std::int64_t revision_;
  std::int64_t edition_;
};

}  // namespace pwc::operations
