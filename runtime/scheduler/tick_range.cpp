#include "runtime/scheduler/tick_range.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/scheduler/timing.h"

namespace pwc::scheduler {
namespace {

// A bundle's kick-off only holds an action back, and does not make it a later one.
Time time_of_turn(const plan::Plan& plan, const plan::Run& run) {
  const bool is_action = std::holds_alternative<plan::Action>(plan.jobs[run.job].work);
  return is_action ? store::to_time(run.moment.time) : due_time(plan, run);
}

// A time after the beginning is meant for the jobs that join now, since the others would lose runs.
bool begins_again(const plan::Plan& plan, const store::Beginning& beginning, const Since& since) {
  if (const auto* time = std::get_if<Time>(&since)) {
    const time::Instant first_date = plan.zone.to_instant(beginning.date * time::seconds_per_day);
    return *time < beginning.time.value_or(store::to_time(first_date));
  }
  return beginning != store::Beginning{std::get<time::Day>(since)};
}

}  // namespace

bool is_before(const store::Beginning& beginning, const plan::Plan& plan, const plan::Run& run) {
  return beginning.time ? time_of_turn(plan, run) < *beginning.time
                        : run.moment.day < beginning.date;
}

bool is_left_out(const JobTable& job_table, const JobRecord& job, const plan::Plan& plan,
                 const plan::Run& run) {
  const std::optional<store::TickPosition>& tick = job_table.project(job.project).tick;
  return (tick && tick->since.time && is_before(tick->since, plan, run)) ||
         (job.joined && time_of_turn(plan, run) <= *job.joined);
}

TickRange::TickRange(const plan::Plan& plan, Deployment& deployment, JobTable& job_table, Time now,
                     const std::optional<Since>& since)
    : plan_(plan), job_table_(job_table), project_(deployment.project()), now_(now) {
  const std::optional<store::TickPosition> recorded = job_table.project(project_).tick;
  const bool is_afresh = !recorded || (since && begins_again(plan, recorded->since, *since));

  position_ = is_afresh ? begin(since) : *recorded;
  dates_ = {position_.next, open_dates(plan, now).last};
  save_position();

  // In the zone that the plan has now, the last tick may have been on an earlier date.
  if (position_.last_tick) {
    const time::Day date = plan.zone.day_at(store::to_instant(*position_.last_tick));
    dates_.first =
        std::min(position_.next, std::max({date, position_.since.date, position_.next - 2}));
  }

  const std::optional<Time> joined = is_afresh ? std::nullopt : start_of_new_jobs(since);
  join(deployment, joined, is_afresh);

  if (joined && !newcomers_.empty()) {
    const time::Day first = earliest_date_due_after(plan, *joined);
    dates_.first = std::min(dates_.first, std::max(first, position_.since.date));
    deployment.begin({first, *joined + Duration(1)});
  } else {
    deployment.begin(is_afresh ? position_.since : store::Beginning{position_.next});
  }
}

store::TickPosition TickRange::begin(const std::optional<Since>& since) const {
  const Since start = since.value_or(open_dates(plan_, now_).first);
  if (const auto* date = std::get_if<time::Day>(&start)) {
    return {.since = {*date}, .next = *date};
  }

  const Time time = std::get<Time>(start);
  const time::Day first = earliest_date_due_after(plan_, time);
  return {.since = {first, time}, .next = first};
}

// A time counts once. It may stay on the command line while further jobs are added.
std::optional<Time> TickRange::start_of_new_jobs(const std::optional<Since>& since) const {
  const Time* time = since ? std::get_if<Time>(&*since) : nullptr;

  if (time != nullptr && position_.since.time != *time) {
    const auto has_used_it = [&](const JobRecord& job) {
      return job.project == project_ && job.begins_at(*time);
    };
    if (std::ranges::none_of(job_table_.jobs(), has_used_it)) {
      return JobRecord::joining_to_begin_at(*time);
    }
  }

  // A store of format 1 did not record its last tick. Unless that was today, they begin with the
  // date at which it stopped.
  if (!position_.last_tick && position_.next >= dates_.last) {
    return now_;
  }
  return position_.last_tick;
}

// A job that was out of the plan for a while joins the others as a new one does.
void TickRange::join(const Deployment& deployment, std::optional<Time> joined, bool is_afresh) {
  for (const std::string& name : deployment.jobs()) {
    if (job_table_.job(name)->is_ticked && !is_afresh) {
      continue;
    }

    JobRecord job = *job_table_.job(name);
    job.is_ticked = true;
    job.joined = joined;
    job_table_.put(std::move(job));

    if (joined) {
      newcomers_.insert(name);
    }
  }
}

// A run of a date long over waits in the store for its start time, so the position can move on.
std::vector<plan::Run> TickRange::take_due_runs(History& history, std::size_t enough) {
  const time::Day lag_date = open_dates(plan_, now_).first;
  time::Day next = std::max(position_.next, dates_.last);
  std::vector<plan::Run> due;

  for (time::Day day = dates_.first; day <= dates_.last; ++day) {
    if (due.size() >= enough && position_.next < day && day <= lag_date) {
      position_.next = day;
      save_position();
      return due;
    }

    for (const plan::Run& run : plan::runs_on(plan_, {day, day})) {
      if (!contains(run, history)) {
        continue;
      }

      if (day < lag_date || due_time(plan_, run) <= now_) {
        due.push_back(run);
      } else {
        next = std::min(next, day);
      }
    }
  }

  leave_out_moved_actions(due, history);

  // The PBC runs after the plan's dates are caught up once a plan has them.
  const time::Day first_unplanned = std::max(plan_.dates.last + 1, position_.since.date);
  position_.next = has_pbc_jobs(plan_) ? std::min(next, first_unplanned) : next;
  position_.last_tick = std::max(now_, position_.last_tick.value_or(now_));
  save_position();
  is_caught_up_ = true;
  return due;
}

bool TickRange::contains(const plan::Run& run, History& history) const {
  const std::string& name = plan_.expressions.strings[plan_.jobs[run.job].name];

  // Only a new job or a new zone has runs to register on the earlier dates.
  const auto is_after_last_tick = [&] {
    return position_.last_tick && store::to_time(run.moment.time) > position_.last_tick;
  };

  if ((run.moment.day < position_.next && !newcomers_.contains(name) && !is_after_last_tick()) ||
      is_left_out(job_table_, *job_table_.job(name), plan_, run)) {
    return false;
  }

  // A date is gone over again while some of its runs are not due, and what was deleted stays out.
  const auto removal = history.removal(key_of(plan_, run), run.moment.day);
  return !removal ||
         (removal == store::Removal::Deleted && due_time(plan_, run) > position_.last_tick);
}

// An action is known by its time, so an edited schedule gives new ones in the past. They are run
// only if their coordinator has had none on that date, so that a daily one neither repeats nor
// misses it.
void TickRange::leave_out_moved_actions(std::vector<plan::Run>& runs, History& history) const {
  const auto is_past_action = [&](const plan::Run& run) {
    return std::holds_alternative<plan::Action>(plan_.jobs[run.job].work) &&
           due_time(plan_, run) <= position_.last_tick;
  };

  std::vector<store::RunKey> keys;
  for (const plan::Run& run : runs) {
    if (is_past_action(run)) {
      keys.push_back(key_of(plan_, run));
    }
  }

  const std::vector<std::optional<Record>> records = history.find_all(keys);
  auto record = records.begin();
  std::map<time::Day, JobNames> jobs_by_date;

  std::erase_if(runs, [&](const plan::Run& run) {
    const std::string& name = plan_.expressions.strings[plan_.jobs[run.job].name];
    if (!is_past_action(run) || record++->has_value() || newcomers_.contains(name)) {
      return false;
    }

    if (!jobs_by_date.contains(run.moment.day)) {
      jobs_by_date.emplace(run.moment.day, history.jobs_with_runs_on(run.moment.day));
    }
    return jobs_by_date.at(run.moment.day).contains(name);
  });
}

void TickRange::save_position() {
  ProjectRecord project = job_table_.project(project_);
  project.tick = position_;
  job_table_.put(std::move(project));
}

// A PBC run falls due after its date: a day or two later, or as late as its `exec_date` says.
time::Day earliest_date_due_after(const plan::Plan& plan, Time time) {
  constexpr time::Day longest_delay = 62;

  const time::Day latest = open_dates(plan, time).first;
  const auto is_late = [&](const plan::Run& run) { return time_of_turn(plan, run) >= time; };

  for (time::Day day = latest - longest_delay; day < latest; ++day) {
    if (std::ranges::any_of(plan::runs_on(plan, {day, day}), is_late)) {
      return day;
    }
  }
  return latest;
}

time::DateRange open_dates(const plan::Plan& plan, Time now) {
  const time::WallTime wall = plan.zone.to_wall(store::to_instant(now));
  const time::Day today = time::floor_divide(wall, time::seconds_per_day);
  return {std::min(today, time::floor_divide(wall - plan.lag, time::seconds_per_day)), today};
}

}  // namespace pwc::scheduler
