// A summary has what needs attention among more runs than anybody would read.

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "runtime/operations/logs.h"
#include "runtime/operations/root_failures.h"
#include "runtime/operations/run_status.h"

namespace pwc::operations {

// These point to the runs that are worth a look, apart from failures.
struct NotableRuns {
  // These have yet to succeed. A backfill's come last, and otherwise the most overdue is first.
  std::vector<const store::Record*> late;
  std::size_t late_in_backfills = 0;

  // The one that has run the longest comes first.
  std::vector<const store::Record*> running;

  // A runtime has noted what these wait for: outside data, say, or a retry.
  std::vector<const store::Record*> waiting;
};

NotableRuns notable_runs(std::span<const store::Record> unfinished, StatusReader& reader);

// An excerpt has the first few of so many runs.
struct Excerpt {
  std::vector<RunStatus> runs;
  std::size_t count = 0;
};

struct Summary {
  store::Time now;

  // The one that holds up the most comes first, and the command is the one that failed it.
  std::vector<RootFailure> failures;
  std::optional<FailedCommand> worst_command;

  // These are of the notable runs.
  Excerpt late;
  Excerpt running;
  Excerpt waiting;
};

// The runs are those of some dates that have not succeeded.
Summary summarise(std::span<const store::Record> unfinished, StatusReader& reader,
                  const process::JobFiles& files);

}  // namespace pwc::operations
