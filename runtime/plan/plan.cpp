#include "runtime/plan/plan.h"

#include <algorithm>

namespace pwc::plan {

std::vector<Run> runs_on(const Plan& plan, time::DateRange dates) {
  // Thousands of templates share a few schedules.
  support::Store<ScheduleId, std::vector<Moment>> moments;
  for (const Schedule& schedule : plan.schedules) {
    moments.add(runs_on(schedule, dates, plan.zone));
  }

  std::vector<Run> runs;
  for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
    const auto job = static_cast<JobId>(index);
    for (const Moment& moment : moments[plan.jobs[job].schedule]) {
      runs.push_back({job, moment});
    }
  }

  std::ranges::stable_sort(runs, {}, [](const Run& run) { return run.moment.day; });
  return runs;
}

}  // namespace pwc::plan
