// This is what somebody on call should see first. It is about the current dates, and about what has
// happened in the last day, so it takes no longer for a long history. Older runs are only counted.

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "runtime/alerts/causes.h"
#include "runtime/operations/runtimes.h"
#include "runtime/operations/status.h"
#include "runtime/store/outbox.h"

namespace pwc::operations {

// These are the first few of so many.
template <class Item>
struct FirstOf {
  std::vector<Item> items;
  std::size_t count = 0;
};

struct AttendedFailure {
  RunRow row;
  std::optional<FailedCommand> command;

  // So many of the runs that it holds up have a deadline.
  FirstOf<HeldRun> held_up;
  std::size_t deadlines = 0;
};

struct ExplainedLateRun {
  RunRow row;
  std::optional<alerts::Cause> cause;
};

struct DateProgress {
  scheduler::Tally tally;

  // Ticks are going to register so many more of its runs before the day is over.
  std::int64_t coming = 0;
};

struct Attention {
  Runtimes runtimes;

  // The runs of each project that have not succeeded are counted by state, whatever their dates.
  std::map<store::ProjectId, store::RunCounts> open_runs;

  std::map<time::Day, DateProgress> dates;

  // These are the root failures. Those that touch only earlier dates, as a backfill's do, come
  // last. Otherwise the one that holds up the most is first.
  FirstOf<AttendedFailure> failures;

  // These are as in `NotableRuns`, but a backfill is never late.
  FirstOf<ExplainedLateRun> late;
  FirstOf<RunRow> running;
  FirstOf<RunRow> waiting;

  // Too many runs are unfinished for all to be examined, so more may be late or held up.
  bool is_partial = false;

  // None of the lists takes these into account. Unless it is partial, they are of these dates.
  std::int64_t older_failures = 0;
  std::int64_t older_waiting = 0;
  time::DateRange older_dates;

  // The delivery is one that has been tried most often.
  std::int64_t undelivered_alerts = 0;
  std::optional<store::DeliveryRecord> failed_delivery;

  Pauses pauses;
};

// Each list of runs has at most so many.
Attention attention(const Context& context, std::size_t limit);

}  // namespace pwc::operations
