#include "runtime/operations/next_runs.h"

#include <algorithm>

#include "runtime/operations/lookup.h"
#include "runtime/operations/times.h"
#include "runtime/plan/deadlines.h"
#include "runtime/scheduler/plan_catalog.h"
#include "runtime/scheduler/tick_range.h"
#include "runtime/scheduler/timing.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

// The dates are taken in growing stretches, since a job may run each minute or once in four years.
std::vector<plan::Run> first_due_after(const plan::Plan& plan, plan::JobId job, store::Time now,
                                       std::size_t count) {
  // Ticks seek runs as far back, for a late `exec_date`.
  constexpr time::Day longest_delay = 62;

  const plan::Schedule& schedule = plan.schedules[plan.jobs[job].schedule];
  const time::DateRange life = plan::extent(schedule, plan.zone);

  std::vector<plan::Run> runs;
  time::Day first = std::max(life.first, scheduler::open_dates(plan, now).first - longest_delay);

  for (time::Day days = 1; first <= life.last && runs.size() < count; first += days, days *= 2) {
    const time::DateRange dates{first, std::min(first + days - 1, life.last)};

    for (const plan::Moment& moment : plan::runs_on(schedule, dates, plan.zone)) {
      if (scheduler::due_time(plan, {job, moment}) > now) {
        runs.push_back({job, moment});
      }
    }
  }
  return runs;
}

NextRun next_run(store::Store& store, const StoredJob& job, const plan::Run& run) {
  NextRun next{scheduler::id_of(job.plan, run), run.moment.day, scheduler::due_time(job.plan, run)};

  if (job.is_coordinator()) {
    next.nominal_time = store::to_time(run.moment.time);
  }
  if (const std::optional<time::Instant> deadline = plan::end_deadline(job.plan, run, next.id)) {
    next.deadline = store::to_time(*deadline);
  }
  if (const std::optional<store::Record> record = store.find(scheduler::key_of(job.plan, run))) {
    next.state = record->progress.state;
  }
  return next;
}

}  // namespace

NextRuns next_runs(const Context& context, const NextRequest& request) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const StoredJob job = find_job(*store, {request.job});
  const store::Time now =
      request.now.empty() ? store::wall_time() : require_time(request.now, job.plan.zone);
  return next_runs_of(*store, job, now, request.count);
}

NextRuns next_runs_of(store::Store& store, const StoredJob& job, store::Time now,
                      std::size_t count) {
  NextRuns result{job.record, job.plan.zone};
  if (job.record.has_left()) {
    return result;
  }
  if (job.record.is_paused) {
    result.pause = read_pauses(store)[job.record.name];
  }

  std::vector<plan::Run> runs;
  for (const plan::JobId id : job.templates) {
    const std::vector<plan::Run> more = first_due_after(job.plan, id, now, count);
    runs.insert(runs.end(), more.begin(), more.end());
  }

  std::ranges::stable_sort(
      runs, {}, [&](const plan::Run& run) { return scheduler::due_time(job.plan, run); });
  runs.resize(std::min(runs.size(), count));

  for (const plan::Run& run : runs) {
    result.runs.push_back(next_run(store, job, run));
  }
  return result;
}

}  // namespace pwc::operations
