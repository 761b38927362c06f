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

// A time after the beginning is meant for the jobs that join now, since the others would lose runs.
bool begins_again(const plan::Plan& plan, const store::TickPosition& position, const Since& since) {
  if (const auto* time = std::get_if<Time>(&since)) {
    const plan::Instant first_date = plan.zone.to_instant(position.since * plan::seconds_per_day);
    return *time < position.since_time.value_or(store::to_time(first_date));
  }
  return position.since_time || position.since != std::get<plan::Day>(since);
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

  if (!recorded || (since && begins_again(plan, *recorded, *since))) {
    position_ = begin(since);
    store.forget_joining(kept);
  } else {
    position_ = *recorded;
    if (const Time start = start_of_new_jobs(since);
        store.join_ticking(kept, recorded->next, start)) {
      joined_now_ = start;
    }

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
  if (joined_now_) {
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

// A time counts once. It may stay on the command line while further jobs are added.
Time TickRange::start_of_new_jobs(const std::optional<Since>& since) const {
  const Time* time = since ? std::get_if<Time>(&*since) : nullptr;

  if (time != nullptr && position_.since_time != *time) {
    const Time just_before = *time - Duration(1);
    const auto has_used_it = [&](const store::JobRecord& job) { return job.joined == just_before; };
    if (std::ranges::none_of(store_.jobs(), has_used_it)) {
      return just_before;
    }
  }

  // A store of format 1 did not record its last tick.
  return std::min(position_.last_tick.value_or(now_), now_);
}

bool TickRange::contains(const plan::Run& run) const {
  const auto job = jobs_.find(plan_.expressions.strings[plan_.jobs[run.job].name]);
  const bool has_just_joined =
      joined_now_ && job != jobs_.end() && job->second.joined == joined_now_;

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
