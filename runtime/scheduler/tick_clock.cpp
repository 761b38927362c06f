#include "runtime/scheduler/tick_clock.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/scheduler/refusal.h"
#include "runtime/scheduler/tick_range.h"
#include "runtime/scheduler/timing.h"

namespace pwc::scheduler {
namespace {

// Ticks overlap, and the clocks of hosts differ a little.
constexpr Duration clock_tolerance = std::chrono::minutes(1);

constexpr Duration long_pause = std::chrono::days(2);
constexpr Duration longest_outage = std::chrono::days(366);

// A store of format 1 did not record it, so the earliest possible time stands in.
Time last_tick_of(const plan::Plan& plan, const store::TickPosition& position) {
  const time::Instant next_date = plan.zone.to_instant(position.next * time::seconds_per_day);
  return position.last_tick.value_or(store::to_time(next_date));
}

// What an operator ran ahead of its time, under a right clock, stays done. The result counts the
// runs that are removed.
std::size_t remove_early_runs(const plan::Plan& plan, time::DateRange dates, Time now,
                              store::Store& store) {
  PlanCatalog catalog(plan);
  std::vector<Record> early;

  store.for_each(dates, [&](const Record& record) {
    const Progress& progress = record.progress;
    const bool is_untouched =
        !progress.started && !progress.is_requested && progress.state != State::Succeeded;
    const bool ran_early = progress.state != State::Running && progress.started > now;

    const std::optional<plan::Run> run = catalog.run_of(record);
    if (run && due_time(plan, *run) > now && (ran_early || is_untouched)) {
      early.push_back(record);
    }
  });

  // Under a right clock, `prune` keeps these dates.
  History history(&store);
  for (time::Day day = open_dates(plan, now).first; day <= dates.last; ++day) {
    for (const plan::Run& run : plan::runs_on(plan, {day, day})) {
      if (due_time(plan, run) > now && history.is_pruned(catalog.key(run), day) &&
          !history.find(catalog.key(run))) {
        early.push_back(catalog.record(run));
      }
    }
  }

  for (const Record& record : early) {
    store.remove(record);
  }
  return early.size();
}

}  // namespace

bool is_clock_behind(const plan::Plan& plan, const store::TickPosition& position, Time now) {
  // Format 1 put the position at a `--since` that was still to come.
  const bool is_known = position.last_tick || position.next > position.since.date;
  return is_known && now + clock_tolerance < last_tick_of(plan, position);
}

void require_plausible_clock(const plan::Plan& plan, const store::TickPosition& position,
                             Time now) {
  const Time last_tick = last_tick_of(plan, position);

  if (is_clock_behind(plan, position, now)) {
    throw Refusal(
        Refusal::Kind::ClockBehind,
        fmt::format(
            "the clock is behind the store, whose last tick was at {}, so nothing was registered",
            format_time(last_tick, plan.zone)));
  }

  if (now > last_tick + longest_outage) {
    throw Refusal(
        Refusal::Kind::ClockFarAhead,
        fmt::format(
            "the clock is over a year ahead of the last tick, at {}, so nothing was registered",
            format_time(last_tick, plan.zone)));
  }
}

std::optional<Notice> notice_of_pause(const plan::Plan& plan, const store::TickPosition& position,
                                      Time now) {
  if (!position.last_tick || now <= *position.last_tick + long_pause) {
    return std::nullopt;
  }
  return Notice{.kind = Notice::Kind::CatchingUp,
                .count = std::chrono::round<std::chrono::days>(now - *position.last_tick).count(),
                .last_tick = {*position.last_tick, plan.zone}};
}

Notice rewind(const plan::Plan& plan, store::ProjectId id, JobTable& job_table, Time now,
              store::Store& store) {
  ProjectRecord project = job_table.project(id);
  store::TickPosition position;
  if (project.tick) {
    position = *project.tick;
  }

  const Time last_tick = last_tick_of(plan, position);
  const time::Day first = earliest_date_due_after(plan, now);
  const std::size_t removed =
      remove_early_runs(plan, {first, open_dates(plan, last_tick).last}, now, store);

  // Ticking may have begun under the wrong clock, and the project and its jobs with it.
  const store::Beginning since = position.since;
  const auto mended = [&](const store::Beginning& beginning) {
    const time::Day lag_date = open_dates(plan, now).first;
    if (beginning.time > now) {
      return store::Beginning{first, now + Duration(1)};
    }
    return beginning == since && since.date > lag_date ? store::Beginning{lag_date} : beginning;
  };

  position.since = mended(since);
  position.next = std::max(std::min(position.next, first), position.since.date);
  position.last_tick = now;

  project.beginning = mended(project.beginning);
  project.tick = position;
  job_table.put(project);

  for (JobRecord job : job_table.jobs()) {
    if (job.project == id && job.beginning) {
      job.beginning = mended(*job.beginning);
      job.joined = std::min(job.joined, std::optional(now));
      job_table.put(std::move(job));
    }
  }

  return {.kind = Notice::Kind::TookBackRuns,
          .count = static_cast<std::int64_t>(removed),
          .last_tick = {last_tick, plan.zone}};
}

}  // namespace pwc::scheduler
