#include "runtime/operations/job_details.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/alerts/lateness.h"
#include "runtime/forecast/estimates.h"
#include "runtime/operations/lookup.h"
#include "runtime/scheduler/timing.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

struct LatestRuns {
  std::vector<store::Record> runs;

  // All of the job's runs on these dates are there.
  time::DateRange dates;

  std::optional<time::Day> earlier_date;
};

// The dates are taken in growing stretches, since a job may run each minute or once a year.
LatestRuns latest_runs(store::Store& store, const StoredJob& job, const JobRequest& request) {
  const time::Day oldest = store.next_date(store::all_dates.first).value_or(0);
  time::Day last = std::min(request.last_date, store.last_date().value_or(oldest));

  LatestRuns latest{.dates = {store::all_dates.first, request.last_date}};
  std::vector<store::Record>& runs = latest.runs;

  for (time::Day days = 4; last >= oldest && runs.size() <= request.limit;
       last -= days, days *= 2) {
    std::vector<store::Record> earlier = runs_of(store, job, {last - days + 1, last});
    std::ranges::move(runs, std::back_inserter(earlier));
    runs = std::move(earlier);
  }

  if (runs.size() > request.limit) {
    latest.dates.first = runs[runs.size() - request.limit].date;
    const auto kept = std::ranges::lower_bound(runs, latest.dates.first, {}, &store::Record::date);

    if (kept != runs.begin()) {
      latest.earlier_date = std::prev(kept)->date;
      latest.dates.first = *latest.earlier_date + 1;
    }
    runs.erase(runs.begin(), kept);
  }
  return latest;
}

JobRun timed_run(store::Store& store, scheduler::PlanCatalog& catalog, store::Record record,
                 store::Time now) {
  JobRun result{std::move(record)};

  if (const std::optional<plan::Run> run = catalog.run_of(result.record)) {
    const plan::Plan& plan = catalog.plan(*run);

    result.due = scheduler::due_time(plan, *run);
    result.is_late = !alerts::lateness_of(result.record, catalog, store, now).misses.empty();
    if (const auto deadline = plan::end_deadline(plan, *run, result.record.id)) {
      result.deadline = store::to_time(*deadline);
    }
  }
  return result;
}

// Settings go by patterns of ids.
void add_settings(const plan::Plan& plan, const std::string& id, JobDetails& details) {
  std::ranges::copy_if(plan.pools, std::back_inserter(details.pools),
                       [&](const plan::Pool& pool) { return pool.holds(id); });

  if (const std::int64_t seconds = plan::duration_for(plan.time_limits, id).value_or(0)) {
    details.time_limit = std::chrono::seconds(seconds);
  }
}

}  // namespace

JobDetails job_details(const Context& context, const JobRequest& request) {
  constexpr std::size_t coming_runs = 5;

  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const store::Time now = store::wall_time();
  const StoredJob job = find_job(*store, {request.job});

  JobDetails details{.coming = next_runs_of(*store, job, now, coming_runs),
                     .is_coordinator = job.is_coordinator()};
  details.usual_duration =
      forecast::TimingTable(store->timings().all()).usual_duration(job.record.name);

  for (const store::ProjectRecord& project : store->projects()) {
    if (project.id == job.record.project) {
      details.project = project.name;
    }
  }
  if (!job.templates.empty()) {
    const plan::Job& first = job.plan.jobs[job.templates.front()];
    details.file = job.plan.expressions.strings[first.file];
    details.line = first.line;
  }

  LatestRuns latest = latest_runs(*store, job, request);
  const bool has_all_pauses = request.last_date == store::all_dates.last;
  details.events = history_of(*store, job, latest.runs, latest.dates, has_all_pauses).events;
  details.earlier_date = latest.earlier_date;

  // A job that has left has no deadlines any more.
  scheduler::PlanCatalog catalog(job.plan);
  for (store::Record& run : latest.runs) {
    details.runs.push_back(job.record.has_left() ? JobRun{std::move(run)}
                                                 : timed_run(*store, catalog, std::move(run), now));
  }

  if (!details.coming.runs.empty()) {
    add_settings(job.plan, details.coming.runs.front().id, details);
  } else if (!details.runs.empty()) {
    add_settings(job.plan, details.runs.back().record.id, details);
  }
  return details;
}

}  // namespace pwc::operations
