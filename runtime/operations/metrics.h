// These are the figures by which a monitoring system watches a store. None is about a single job,
// so their number does not grow with a project.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/scheduler/pool_use.h"

namespace pwc::operations {

// Successes pile up for ever, so only those of the store's last dates are counted.
constexpr time::Day dates_of_counted_successes = 7;

struct ProjectMetrics {
  // No two projects have the same label. It is the name, or else the path of the plan.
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

struct WorkerMetrics {
  std::string host;
  std::string name;
  bool is_alive = false;
  std::int64_t slots = 0;
  std::int64_t running = 0;

  // Only a MySQL store has leases.
  std::optional<store::Duration> lease_age;
};

struct Metrics {
  store::Time time;
  std::vector<ProjectMetrics> projects;
  std::vector<WorkerMetrics> workers;
  std::int64_t undelivered_alerts = 0;
};

Metrics metrics(const Context& context);

}  // namespace pwc::operations
