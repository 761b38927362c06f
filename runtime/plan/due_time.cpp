#include "runtime/plan/due_time.h"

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

}  // namespace pwc::plan
