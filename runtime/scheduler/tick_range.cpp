#include "runtime/scheduler/tick_range.h"

#include <algorithm>
#include <utility>

#include "runtime/scheduler/timing.h"

namespace pwc::scheduler {
namespace {

// A bundle's kick-off only holds an action back, and does not make it a later one.
Time time_of_turn(const plan::Plan& plan, const plan::Run& run) {
  const bool is_action = std::holds_alternative<plan::Action>(plan.jobs[run.job].work);
  return is_action ? store::to_time(run.moment.time) : due_time(plan, run);
}

// A PBC run falls due after its date: a day or two later, or as late as its `exec_date` says.
template <class Predicate>
plan::Day earliest_date_with(const plan::Plan& plan, plan::Day latest, Predicate is_wanted) {
  constexpr plan::Day longest_delay = 62;

  for (plan::Day day = latest - longest_delay; day < latest; ++day) {
    if (std::ranges::any_of(plan::runs_on(plan, {day, day}), is_wanted)) {
      return day;
    }
  }
  return latest;
}

bool began_at(const store::TickPosition& position, const Since& since) {
  const auto* time = std::get_if<Time>(&since);
  return time != nullptr ? position.since_time == *time
                         : !position.since_time && position.since == std::get<plan::Day>(since);
}

}  // namespace

bool is_before_since(const store::JobRecord& job, const plan::Plan& plan, const plan::Run& run) {
  return job.since_time && time_of_turn(plan, run) < *job.since_time;
}

bool is_before_joining(const store::JobRecord& job, const plan::Plan& plan, const plan::Run& run) {
  return job.joined && time_of_turn(plan, run) <= *job.joined;
}

TickRange::TickRange(const plan::Plan& plan, store::Store& store, store::PlanId kept, Time now,
                     const std::optional<Since>& since)
    : plan_(plan), store_(store), kept_(kept), now_(now) {
  const auto [lag_date, today] = open_dates(plan, now);
  const std::optional<store::TickPosition> recorded = store.tick_position(kept);

  bool has_new_jobs = false;
  if (!recorded || (since && !began_at(*recorded, *since))) {
    position_ = begin(since);
    store.forget_joining(kept);
  } else {
    // A store of format 1 did not record its last tick.
    position_ = *recorded;
    const Time last_tick = std::min(recorded->last_tick.value_or(now), now);
    has_new_jobs = store.join_ticking(kept, recorded->next, last_tick);

    // The clock was once wrong, or is now.
    if (position_.next > today) {
      position_.next = std::max(position_.since, lag_date);
    }
  }

  for (store::JobRecord& job : store.jobs()) {
    job.since_time = position_.since_time;
    if (job.plan == kept && (job.since_time || job.joined)) {
      jobs_.emplace(job.name, std::move(job));
    }
  }

  dates_ = {position_.next, today};
  if (has_new_jobs) {
    dates_.first = earliest_date_with(plan, position_.next,
                                      [&](const plan::Run& run) { return contains(run); });
  }
  dates_.first = std::max(dates_.first, store.pruned_before().value_or(dates_.first));
}

store::TickPosition TickRange::begin(const std::optional<Since>& since) const {
  const Since start = since.value_or(open_dates(plan_, now_).first);
  if (const auto* date = std::get_if<plan::Day>(&start)) {
    return {.since = *date, .next = *date};
  }

  const Time time = std::get<Time>(start);
  const plan::Day first =
      earliest_date_with(plan_, open_dates(plan_, time).first,
                         [&](const plan::Run& run) { return time_of_turn(plan_, run) >= time; });
  return {.since = first, .next = first, .since_time = time};
}

bool TickRange::contains(const plan::Run& run) const {
  const auto job = jobs_.find(plan_.expressions.strings[plan_.jobs[run.job].name]);
  const bool has_just_joined =
      job != jobs_.end() && job->second.joined && job->second.joined == position_.last_tick;

  // The other jobs are past the earlier dates.
  if (run.moment.day < (has_just_joined ? position_.since : position_.next)) {
    return false;
  }
  return job == jobs_.end() ||
         !(is_before_since(job->second, plan_, run) || is_before_joining(job->second, plan_, run));
}

void TickRange::finish(plan::Day next) {
  position_.next = next;
  position_.last_tick = now_;
  store_.set_tick_position(kept_, position_);
}

plan::DateRange open_dates(const plan::Plan& plan, Time now) {
  const plan::WallTime wall = plan.zone.to_wall(store::to_instant(now));
  const plan::Day today = plan::floor_divide(wall, plan::seconds_per_day);
  return {std::min(today, plan::floor_divide(wall - plan.lag, plan::seconds_per_day)), today};
}

}  // namespace pwc::scheduler
