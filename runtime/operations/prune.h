#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/operations/context.h"
#include "runtime/operations/effect.h"

namespace pwc::operations {

struct PruneRequest {
  // One of these says what to keep: the first date, or how many of the dates that are over.
  std::optional<time::Day> before;
  std::optional<int> keep_days;

  bool logs_only = false;

  // This is as for `chosen_projects`. If it is empty, each project is pruned.
  std::string project;

  std::optional<Digest> shown;
};

struct Pruned {
  std::int64_t records = 0;
  std::int64_t files = 0;

  // The store had tails of logs for so many dates, counted for each project.
  std::int64_t dates_of_tails = 0;

  // Nothing of this date or a later one was removed.
  time::Day before = 0;

  // Only a dry run gives it, or a request that was shown.
  Digest digest{};
};

// This removes old logs and the records of old successes. It gives nothing if the projects have no
// runs.
std::optional<Pruned> prune(const Context& context, const PruneRequest& request);

// This is the dry run, which visits the records that would go.
std::optional<Pruned> plan_pruning(const Context& context, const PruneRequest& request,
                                   const Visit<store::Record>& visit);

}  // namespace pwc::operations
