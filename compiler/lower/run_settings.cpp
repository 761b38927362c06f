#include "compiler/lower/run_settings.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "compiler/dependencies/pattern_fits.h"
#include "runtime/plan/direct_start.h"
#include "runtime/plan/evaluate.h"

namespace pwc::lower {
namespace {

// A table gives a run a number, by the patterns that its id matches.
using ValueOfId = std::function<std::int64_t(std::string_view id)>;

// The result is empty if the job's runs differ in their numbers.
std::optional<std::int64_t> common_value(const plan::Plan& plan, const plan::Job& job,
                                         const plan::Patterns& patterns,
                                         const ValueOfId& value_of) {
  // A coordinator's runs are compared only this far.
  constexpr time::Day max_days = 75'000;
  constexpr std::size_t max_runs = 100'000;

  const std::vector<dependencies::PatternFit> fits = dependencies::fits_of(plan, job, patterns);
  if (fits.empty()) {
    return 0;
  }

  const bool are_alike = std::ranges::all_of(fits, &dependencies::PatternFit::takes_every_run);
  const std::size_t wanted = are_alike ? 1 : max_runs;

  // A job with no schedule has the same id whenever it is asked for.
  const plan::Schedule once = plan::once_on(plan.dates.first, plan.zone);
  const plan::Schedule& schedule = plan.has_schedule(job) ? plan.schedules[job.schedule] : once;
  const time::DateRange life = plan::extent(schedule, plan.zone);
  const time::Day last = std::min(life.last, life.first + max_days);

  std::optional<std::int64_t> common;
  std::size_t seen = 0;

  for (time::Day first = life.first, days = 1; first <= last && seen < wanted;
       first += days, days *= 2) {
    for (const plan::Moment& run : plan::runs_on(schedule, {first, first + days - 1}, plan.zone)) {
      const std::int64_t value = value_of(plan::render(plan.expressions, job.id, run));
      if (common.value_or(value) != value) {
        return std::nullopt;
      }
      common = value;
      ++seen;
    }
  }
  return common.value_or(0);
}

}  // namespace

RunSettings lower_run_settings(const plan::Plan& plan, const plan::Job& job) {
  RunSettings settings;
  const auto* batch = std::get_if<plan::Batch>(&job.work);
  if (batch != nullptr && batch->state == plan::Batch::State::Skip) {
    return settings;
  }

  const auto seconds_in = [&](const plan::PatternDurations& table, VaryingSetting setting) {
    const std::optional<std::int64_t> seconds = common_value(
        plan, job, table.patterns(),
        [&](std::string_view id) { return plan::duration_for(table, id).value_or(0); });
    if (!seconds) {
      settings.varying.push_back(std::move(setting));
    }
    return seconds.value_or(0);
  };

  settings.time_limit = seconds_in(plan.time_limits, {"a time limit", "time_limits"});
  settings.deadline =
      plan.has_schedule(job) ? seconds_in(plan.deadlines, {"a deadline", "deadlines"}) : 0;
  settings.wait_limit = seconds_in(plan.wait_limits, {"a wait limit", "wait_limits"});

  for (std::size_t position = 0; position < plan.pools.size(); ++position) {
    const plan::Pool& pool = plan.pools[position];
    const std::optional<std::int64_t> is_held = common_value(
        plan, job, pool.patterns, [&](std::string_view id) { return pool.holds(id) ? 1 : 0; });

    if (!is_held) {
      settings.varying.push_back({"a pool", "pools." + pool.name});
    } else if (*is_held != 0) {
      settings.pools.push_back(position);
    }
  }
  return settings;
}

std::int64_t whole_minutes(std::int64_t seconds) {
  return (std::max<std::int64_t>(seconds, 0) + time::seconds_per_minute - 1) /
         time::seconds_per_minute;
}

plan::Controls with_wait_limit(plan::Controls controls, std::int64_t seconds) {
  if (seconds > 0 && (controls.timeout < 0 || whole_minutes(seconds) < controls.timeout)) {
    controls.timeout = whole_minutes(seconds);
  }
  return controls;
}

}  // namespace pwc::lower
