#include "compiler/checks/deadline_margins.h"

#include <algorithm>
#include <vector>

#include "compiler/dependencies/delays.h"
#include "compiler/dependencies/pattern_fits.h"
#include "runtime/plan/bounds.h"
#include "runtime/plan/evaluate.h"

namespace pwc::checks {
namespace {

// These are the runs of a coordinator's first four years, as far as they are few, and its last run.
std::vector<plan::Moment> sampled_runs(const plan::Plan& plan, plan::ScheduleId schedule) {
  constexpr time::Day max_days = 1500;
  constexpr time::Day days_at_once = 32;
  constexpr std::size_t max_runs = 40'000;

  const time::Day first = plan::extent(plan.schedules[schedule], plan.zone).first;
  std::vector<plan::Moment> runs;

  for (time::Day day = first; day < first + max_days && runs.size() < max_runs;
       day += days_at_once) {
    const std::vector<plan::Moment> more =
        plan::runs_on(plan.schedules[schedule], {day, day + days_at_once - 1}, plan.zone);
    runs.insert(runs.end(), more.begin(), more.end());
  }

  if (const std::optional<plan::Moment> last = dependencies::last_run(plan, schedule)) {
    runs.push_back(*last);
  }
  return runs;
}

}  // namespace

std::int64_t time_needed(plan::Deadline::Kind kind, const std::string& step,
                         const dependencies::Timing& timing) {
  return kind != plan::Deadline::Kind::Start && step.empty() ? timing.duration : 0;
}

Margin Margins::least_of(plan::JobId job, const dependencies::Timing& timing) {
  using Kind = plan::Deadline::Kind;

  Margin least;
  const auto include = [&](Margin margin, std::int64_t needed) {
    if (margin.seconds != INT64_MAX && margin.seconds - needed < least.seconds) {
      least = {margin.seconds - needed, margin.day};
    }
  };
  include(
      {dependencies::least_duration(plan_, plan_.jobs[job], plan_.deadlines).value_or(INT64_MAX)},
      timing.duration);

  const auto* action = std::get_if<plan::Action>(&plan_.jobs[job].work);
  if (action == nullptr) {
    return least;
  }

  const plan::ScheduleId schedule = plan_.jobs[job].schedule;
  for (const plan::Sla& sla : action->slas) {
    const std::int64_t needed = time_needed(Kind::End, sla.step, timing);
    include(least_by_sla(schedule, sla, sla.should_start), 0);
    include(least_by_sla(schedule, sla, sla.should_end), needed);

    // A run that takes too long does so whenever it starts.
    if (sla.max_duration && needed > 0 &&
        needed > plan::bounds_over(plan_.expressions, *sla.max_duration, {}).low) {
      include({-1}, 0);
    }
  }
  return least;
}

Margin Margins::least_by_sla(plan::ScheduleId schedule, const plan::Sla& sla,
                             std::optional<plan::NumberId> limit) {
  constexpr std::int64_t farthest = std::int64_t{1} << 39;

  if (!limit) {
    return {};
  }

  const auto seconds_at = [&](plan::NumberId number, const plan::Moment& moment) {
    return std::clamp(plan::evaluate(plan_.expressions, number, moment), -farthest, farthest);
  };
  const auto margin_at = [&](const plan::Moment& moment) {
    return seconds_at(sla.nominal_time, moment) + seconds_at(*limit, moment) - moment.time;
  };

  if (dependencies::offset_from(plan_.expressions, sla.nominal_time, plan::Op::RunTime) &&
      plan_.expressions.numbers[*limit].op == plan::Op::Constant) {
    return {margin_at({})};
  }

  const auto [known, is_new] = sampled_.try_emplace({schedule, sla.nominal_time, *limit});
  Margin& least = known->second;

  for (const plan::Moment& moment :
       is_new ? sampled_runs(plan_, schedule) : std::vector<plan::Moment>()) {
    if (const std::int64_t seconds = margin_at(moment); seconds < least.seconds) {
      least = {seconds, moment.day};
    }
  }
  return least;
}

}  // namespace pwc::checks
