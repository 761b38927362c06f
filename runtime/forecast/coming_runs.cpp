#include "runtime/forecast/coming_runs.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/scheduler/refusal.h"
#include "runtime/scheduler/registrar.h"
#include "runtime/scheduler/timing.h"

namespace pwc::forecast {
namespace {

// No zone's date is more than a day from this one.
time::Day utc_date_at(Time time) {
  return time::floor_divide(store::to_instant(time), time::seconds_per_day);
}

Time due_time_of(const scheduler::PlanCatalog& catalog, const plan::Run& run) {
  return scheduler::due_time(catalog.plan(run), catalog.local(run));
}

}  // namespace

ComingRuns::ComingRuns(store::Store& store, scheduler::PlanCatalog& catalog, const Request& request)
    : store_(store),
      catalog_(catalog),
      history_(&store),
      request_(request),
      last_date_(request.dates ? request.dates->last : utc_date_at(request.now + request.horizon)) {
  const std::vector<store::ProjectRecord>& projects = catalog.job_table().projects();

  for (const store::ProjectRecord& project : projects) {
    if (const std::optional<Position> position = position_of(project)) {
      positions_.emplace(project.id, *position);
    }
  }

  // Dates that nothing is on its way to are taken to be registered by themselves.
  if (positions_.empty() && request.dates) {
    for (const store::ProjectRecord& project : projects) {
      positions_.emplace(project.id, Position{request.dates->first});
    }
  }
}

std::optional<ComingRuns::Position> ComingRuns::position_of(
    const store::ProjectRecord& project) const {
  // A project that is further behind than this has been given up.
  constexpr time::Day longest_outage = 31;
  constexpr time::Day longest_delay_by_hand = 2;

  const time::Day first_asked = request_.dates ? request_.dates->first : store::all_dates.last;
  const time::Day present = std::min(utc_date_at(request_.now), first_asked);

  if (const std::optional<store::TickPosition>& tick = project.tick) {
    const time::Day reached = tick->last_tick ? utc_date_at(*tick->last_tick) : tick->next;
    return reached < present - longest_outage
               ? std::nullopt
               : std::optional(Position{tick->next, tick->last_tick, /*is_ticked=*/true});
  }

  const std::optional<time::Day> last =
      store_.last_date(project.id, present - longest_delay_by_hand - 1);
  return last ? std::optional(Position{std::min(*last + 1, first_asked)}) : std::nullopt;
}

std::vector<plan::Run> ComingRuns::list() {
  time::Day first = store::all_dates.last;
  for (const auto& [project, position] : positions_) {
    first = std::min(first, position.next);
  }

  const Time until = request_.dates ? last_due_time() : request_.now + request_.horizon;
  const std::size_t most = request_.max_coming_runs.value_or(scheduler::max_runs_at_once);
  std::vector<plan::Run> runs;

  for (time::Day day = first; day <= std::max(utc_date_at(until) + 1, last_date_); ++day) {
    const bool is_asked_for = request_.dates && request_.dates->contains(day);

    for (const plan::Run& run : catalog_.runs_on(day)) {
      const Time due = due_time_of(catalog_, run);
      if ((is_asked_for || due <= until) && is_ahead(run, due)) {
        runs.push_back(run);
      }
    }

    if (runs.size() > most) {
      throw scheduler::Refusal(
          scheduler::Refusal::Kind::TooManyRuns,
          fmt::format("more than {} runs are to be registered from {} to {}; take earlier dates",
                      most, time::format_date(first), time::format_date(day)));
    }
  }

  drop_known(runs);
  return runs;
}

// What falls due while the runs of the last date are at work takes slots from them.
Time ComingRuns::last_due_time() {
  constexpr Duration working_time = std::chrono::hours(12);
  constexpr time::Day longest_lag = 3;

  Time last = store::to_time(last_date_ * time::seconds_per_day);
  const Time limit = last + std::chrono::days(longest_lag);

  for (const plan::Run& run : catalog_.runs_on(last_date_)) {
    last = std::max(last, std::min(due_time_of(catalog_, run), limit));
  }
  return last + working_time;
}

bool ComingRuns::is_ahead(const plan::Run& run, Time due) const {
  const store::JobRecord& job = catalog_.job_record(run);
  const auto found = positions_.find(job.project);
  if (found == positions_.end() || run.moment.day < found->second.next) {
    return false;
  }

  // A job that no registration has covered has been left out by a filter.
  const Position& position = found->second;
  if (!position.is_ticked) {
    return job.beginning.has_value();
  }
  return job.is_ticked && due > position.last_tick &&
         !scheduler::is_left_out(catalog_.job_table(), job, catalog_.plan(run),
                                 catalog_.local(run));
}

// The store is not asked about the dates after its last. An action's date may move with the zone.
void ComingRuns::drop_known(std::vector<plan::Run>& runs) {
  const time::Day last_date = store_.last_date().value_or(store::all_dates.first);
  const auto may_be_known = [&](const plan::Run& run) {
    return run.moment.day <= last_date + (catalog_.action(run) != nullptr ? 1 : 0);
  };

  std::vector<store::RunKey> keys;
  for (const plan::Run& run : runs) {
    if (may_be_known(run)) {
      keys.push_back(catalog_.key(run));
    }
  }

  const std::vector<std::optional<store::Record>> records = store_.find_all(keys);
  std::size_t index = 0;

  std::erase_if(runs, [&](const plan::Run& run) {
    if (!may_be_known(run)) {
      return false;
    }
    const std::size_t own = index++;
    return records[own] || history_.is_pruned(keys[own], run.moment.day);
  });
}

bool ComingRuns::contains(const plan::Run& run) {
  // A job may need its own tomorrow, and so on for ever.
  constexpr time::Day farthest = 62;

  return run.moment.day <= last_date_ + farthest && catalog_.is_current(run) &&
         is_ahead(run, due_time_of(catalog_, run)) &&
         !history_.is_pruned(catalog_.key(run), run.moment.day);
}

}  // namespace pwc::forecast
