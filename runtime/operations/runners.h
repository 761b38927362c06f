// A change only writes to the store. Workers and ticks run the runs, and send the alerts.

#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "runtime/operations/context.h"

namespace pwc::operations {

struct Runners {
  std::size_t live_workers = 0;

  // Each of the projects has had a tick since this time. It is empty if one has had none lately.
  std::optional<store::Time> last_tick;
};

// The projects are those of the runs.
Runners runners_of(const Context& context, std::span<const store::Record> runs);

// This is for use within a transaction.
Runners runners_of(store::Store& store, std::span<const store::ProjectId> projects);

}  // namespace pwc::operations
