#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/stored_job.h"
#include "runtime/time/zone.h"

namespace pwc::operations {

struct HistoryEvent {
  // An operator's action on the whole job, such as a pause, has no run.
  std::string id;
  std::optional<time::Day> date;

  // An attempt that is under way has the state Running. An action has no runs or names here.
  std::variant<store::AttemptRecord, store::AuditRecord> what;

  // This is when the attempt started, or the operator acted.
  std::optional<store::Time> time() const;
};

struct JobHistory {
  std::string job;
  time::Zone zone;

  // The oldest comes first.
  std::vector<HistoryEvent> events;
};

// The name is a job's, whose runs of those dates are meant, or else one run's. Of a run from a
// store of format 1, only the last attempt is known.
JobHistory job_history(const Context& context, const RunName& name);

// The rest are its parts, and are called within a transaction. The oldest comes first.
std::vector<store::Record> runs_of(store::Store& store, const StoredJob& job,
                                   time::DateRange dates);

// The last may be under way.
std::vector<store::AttemptRecord> attempts_of(store::Store& store, const store::Record& run);

// The runs are those of the dates. Unless all pauses are asked for, only those count that came
// while one of the runs had yet to succeed.
JobHistory history_of(store::Store& store, const StoredJob& job,
                      const std::vector<store::Record>& runs, time::DateRange dates,
                      bool has_all_pauses);

}  // namespace pwc::operations
