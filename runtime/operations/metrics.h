// These are the figures by which a monitoring system watches a store. None is about a single job,
// so their number does not grow with a project.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/runtimes.h"
#include "runtime/scheduler/pool_use.h"

namespace pwc::operations {

// Successes pile up for ever, so only those of the store's last dates are counted.
constexpr time::Day dates_of_counted_successes = 7;

struct ProjectMetrics {
  // This is from `project_labels`.
  std::string label;

  store::RunCounts runs{};

  // These have missed a deadline, and have still not succeeded. A backfill's are left out.
  std::int64_t late_runs = 0;

  // These are recorded as running, but their runtime has died.
  std::int64_t abandoned_runs = 0;

  std::int64_t paused_jobs = 0;

  // A worker that follows the plan ticks too.
  std::optional<store::Time> last_tick;

  std::vector<scheduler::PoolUse> pools;
};

struct Metrics {
  store::Time time;
  std::vector<ProjectMetrics> projects;
  std::vector<WorkerStatus> workers;
  std::int64_t undelivered_alerts = 0;
};

Metrics metrics(const Context& context);

}  // namespace pwc::operations
