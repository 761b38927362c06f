#include "runtime/plan/due_time.h"

#include <algorithm>

#include "runtime/plan/evaluate.h"

namespace pwc::plan {

time::WallTime due_wall_time(const Plan& plan, const Run& run) {
  const Job& job = plan.jobs[run.job];
  if (const std::optional<NumberId> start = std::get<Batch>(job.work).start_after) {
    return evaluate(plan.expressions, *start, run.moment);
  }

  const auto& daily = std::get<Daily>(plan.schedules[job.schedule]);
  const time::WallTime target = run.moment.day * time::seconds_per_day + daily.time_of_day;
  return target + (daily.period != 0 ? daily.period : plan.lag);
}

time::Instant due_instant(const Plan& plan, const Run& run) {
  // The instant is beyond any calendar, and near enough that milliseconds do not overflow.
  constexpr time::Instant far_future = std::int64_t{1} << 39;

  if (const auto* action = std::get_if<Action>(&plan.jobs[run.job].work)) {
    return std::max(run.moment.time, action->kick_off.value_or(run.moment.time));
  }
  return plan.zone.to_instant(std::clamp(due_wall_time(plan, run), -far_future, far_future));
}

}  // namespace pwc::plan
