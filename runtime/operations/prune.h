#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/operations/context.h"

namespace pwc::operations {

struct PruneRequest {
  // One of these says what to keep: the first date, or how many of the dates that are over.
  std::optional<time::Day> before;
  std::optional<int> keep_days;

  bool logs_only = false;

  // This is a project's name or its plan file. If it is empty, each project is pruned.
  std::string project;
};

struct Pruned {
  std::int64_t records = 0;
  std::int64_t files = 0;

  // Nothing of this date or a later one was removed.
  time::Day before = 0;
};

// This removes old logs and the records of old successes. It gives nothing if the projects have no
// runs.
std::optional<Pruned> prune(const Context& context, const PruneRequest& request);

}  // namespace pwc::operations
