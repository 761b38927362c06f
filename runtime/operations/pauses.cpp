#include "runtime/operations/pauses.h"

#include <fmt/core.h>

#include "runtime/operations/audit.h"
#include "runtime/scheduler/timing.h"

namespace pwc::operations {

Pauses read_pauses(store::Store& store) {
  // Most stores have never had a pause, and their jobs need not be read.
  Pauses latest;
  store.audit_log().for_each_about_names([&](const store::AuditRecord& record) {
    for (const std::string& name : record.names) {
      if (record.action == "pause") {
        latest[name] = {record.actor, record.time};
      } else if (record.action == "resume") {
        latest.erase(name);
      }
    }
  });
  if (latest.empty()) {
    return {};
  }

  Pauses pauses;
  for (const store::JobRecord& job : store.jobs()) {
    if (job.is_paused && !job.has_left()) {
      pauses.emplace(job.name, latest[job.name]);
    }
  }
  return pauses;
}

std::string describe(const Pause& pause) {
  return fmt::format("paused by {} since {}", describe(pause.actor),
                     scheduler::format_time(pause.since, time::Zone()));
}

}  // namespace pwc::operations
