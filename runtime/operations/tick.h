#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/observer.h"
#include "runtime/operations/plan_watcher.h"
#include "runtime/operations/running.h"

namespace pwc::operations {

struct TickRequest {
  TickedPlan plan;
  RunSettings settings;

  // Unless this is empty, the clock is set to it. It is a text for `parse_time`.
  std::string now;

  // Unless this is empty, only the jobs that this file names are run.
  std::filesystem::path only;

  // While jobs run, the tick takes on what falls due, and looks for data again.
  bool keeps_up = false;

  bool lists_failures = false;
};

struct TickResult {
  RunResult run;

  // The plan file was replaced by one that the store refused, so the tick started nothing more.
  bool was_plan_refused = false;

  // If they were asked for, these are the failed runs of earlier ticks too, the latest date first.
  std::vector<store::Record> failures;

  // The plan has no PBC runs after this date, which is over.
  std::optional<time::Day> expiry;
};

// This registers all that has fallen due, and runs all that can start.
TickResult tick(const Context& context, const TickRequest& request, Observer& observer);

}  // namespace pwc::operations
