#include "runtime/scheduler/timing.h"

#include <algorithm>

#include "runtime/plan/due_time.h"

namespace pwc::scheduler {
namespace {

using Execution = plan::Controls::Execution;

// The instant is beyond any calendar, and near enough that milliseconds do not overflow.
constexpr time::Instant far_future = std::int64_t{1} << 39;

bool has_start_time(const plan::Job& job) {
  const auto* batch = std::get_if<plan::Batch>(&job.work);
  return batch == nullptr || batch->start_after;
}

std::optional<time::Instant> next_nominal_time(const plan::Schedule& schedule,
                                               const plan::Moment& moment) {
  if (const auto* cron = std::get_if<time::Cron>(&schedule)) {
    return cron->first_between(moment.time + 1, cron->end);
  }

  const auto& periodic = std::get<plan::Periodic>(schedule);
  const time::Instant next = periodic.recurrence.at(moment.number);
  return next < periodic.end ? std::optional(next) : std::nullopt;
}

}  // namespace

std::optional<Time> earliest_start(const plan::Plan& plan, const plan::Run& run, Timing timing) {
  const bool waits =
      timing == Timing::Due || (timing == Timing::StartTime && has_start_time(plan.jobs[run.job]));
  return waits ? std::optional(due_time(plan, run)) : std::nullopt;
}

Time due_time(const plan::Plan& plan, const plan::Run& run) {
  return store::to_time(plan::due_instant(plan, run));
}

std::optional<Time> skip_time(const plan::Plan& plan, const plan::Run& run) {
  const plan::Job& job = plan.jobs[run.job];
  const Execution execution = std::get<plan::Action>(job.work).controls.execution;

  if (execution == Execution::None) {
    return store::to_time(run.moment.time + time::seconds_per_minute) + Duration(1);
  }
  if (execution != Execution::LastOnly) {
    return std::nullopt;
  }

  const auto next = next_nominal_time(plan.schedules[job.schedule], run.moment);
  return next ? std::optional(store::to_time(*next)) : std::nullopt;
}

// As in Oozie, the whole minutes waited have to exceed the timeout.
std::optional<Time> timeout_time(const plan::Controls& controls, Time start) {
  if (controls.timeout < 0 || controls.timeout > far_future) {
    return std::nullopt;
  }
  return controls.timeout == 0 ? start : start + std::chrono::minutes(controls.timeout + 1);
}

std::int64_t waiting_limit(const plan::Controls& controls) {
  constexpr std::int64_t max_throttle = 500;

  if (controls.execution == Execution::LastOnly || controls.execution == Execution::None) {
    return INT64_MAX;
  }
  return controls.throttle < 1 ? max_throttle : std::min(controls.throttle, max_throttle);
}

std::string format_time(Time time, const time::Zone& zone) {
  const char* format = zone.fixed_offset() == 0 ? "%Y-%m-%dT%H:%M:%SZ" : "%Y-%m-%dT%H:%M:%S%Ez";
  return absl::FormatTime(format, absl::FromUnixSeconds(store::to_instant(time)), zone.rules());
}

}  // namespace pwc::scheduler
