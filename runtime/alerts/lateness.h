// A run is late once it has missed a deadline, whether it is running, has failed, is held or has
// never started. One that succeeded after its deadline was late too. One that was skipped or
// discarded is not.

#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "runtime/plan/deadlines.h"
#include "runtime/scheduler/plan_catalog.h"
#include "runtime/store/store.h"

namespace pwc::alerts {

using store::Duration;
using store::Time;

// What happened longer than this before anybody could have told of it is history, and no news.
constexpr Duration news_horizon = std::chrono::hours(24);

struct Miss {
  plan::Deadline deadline;

  // The deadline passed at this time. For a duration, that counts from the start.
  Time time;

  // It had long passed when the run was entered, as in a backfill, or had passed when an operator
  // asked for the run again. Such a miss raises no alert.
  bool is_history = false;
};

struct Lateness {
  // The earliest comes first.
  std::vector<Miss> misses;

  // The run misses no further deadline before this time, unless its record changes.
  std::optional<Time> next;
};

// This says which deadlines a run has missed by now. The steps are its `store::current_steps`,
// which count only for the deadlines of steps.
Lateness lateness_of(std::span<const plan::Deadline> deadlines, const store::Progress& progress,
                     std::span<const store::StepRecord> steps, Time now);

// This does the same for a run in a store, within a transaction. A run that is in no plan any more
// has no deadlines.
Lateness lateness_of(const store::Record& record, scheduler::PlanCatalog& catalog,
                     store::Store& store, Time now);

struct LateRun {
  store::Record record;

  // There is at least one, and the earliest comes first.
  std::vector<Miss> misses;
};

// These runs have missed a deadline and have still not succeeded. The first to be late comes first.
// This is called within a transaction, and takes no longer for a long history of successes.
std::vector<LateRun> late_runs(scheduler::PlanCatalog& catalog, store::Store& store, Time now);

}  // namespace pwc::alerts
