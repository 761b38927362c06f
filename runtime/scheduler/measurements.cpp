#include "runtime/scheduler/measurements.h"

#include <algorithm>

#include "runtime/scheduler/backfill.h"
#include "runtime/scheduler/inputs.h"
#include "runtime/scheduler/timing.h"
#include "runtime/scheduler/work_digest.h"
#include "runtime/store/timings.h"

namespace pwc::scheduler {
namespace {

State state_of_attempt(const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::Succeeded) {
    return State::Succeeded;
  }
  return outcome.kind == Outcome::Kind::Failed ? State::Failed : State::Waiting;
}

}  // namespace

void log_attempt(store::Store& store, const Record& record, const plan::Plan* plan,
                 const plan::Run& run, const Outcome& outcome, Time finished) {
  const Progress& progress = record.progress;
  const Time started = progress.started.value_or(finished);

  const store::AttemptRecord attempt{
      .attempt = progress.attempt,
      .state = state_of_attempt(outcome),
      .started = started,
      .finished = std::max(started, finished),
      .host = progress.host,
      .note = outcome.note,
      .work = plan != nullptr ? std::optional(work_digest(*plan, run)) : std::nullopt,
      .is_silent = outcome.is_silent};
  store.attempt_log().add(record.row, attempt);

  // An attempt that went on from the steps of an earlier one did only a part of the work.
  const bool is_whole = progress.first_attempt == 0 || progress.first_attempt == progress.attempt;
  if (attempt.state == State::Succeeded && is_whole && started <= finished) {
    store.timings().add_duration(record.job, finished - started);
  }
}

bool log_arrival(store::Store& store, const Record& record, const plan::Plan& plan,
                 const plan::Run& run, Time now) {
  const Progress& progress = record.progress;
  if (progress.arrived || progress.attempt > 0 || progress.is_requested ||
      is_backfill(plan, run, progress) || gives_way(plan, run, progress, now)) {
    return false;
  }

  // The time of a first look is that of the producers or of the tick, and not that of the data. So
  // data that no look has missed counts as having been there when the run was due.
  const Duration delay = now - due_time(plan, run);
  store.timings().add_arrival(record.job,
                              lacks_data(progress) ? delay : std::min(delay, Duration()));
  return true;
}

}  // namespace pwc::scheduler
