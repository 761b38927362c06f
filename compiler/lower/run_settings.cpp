#include "compiler/lower/run_settings.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "compiler/lower/patterns.h"
#include "compiler/lower/setting.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/shape.h"

namespace pwc::lower {
namespace {

// A table gives each run a number, by the patterns that its id matches.
class PatternTable {
 public:
  using ValueOf = std::function<std::int64_t(std::string_view id)>;

  PatternTable(const plan::Plan& plan, const plan::Patterns& patterns, VaryingSetting setting,
               ValueOf value_of)
      : plan_(plan),
        patterns_(patterns),
        sorted_(patterns.begin(), patterns.end()),
        setting_(std::move(setting)),
        value_of_(std::move(value_of)) {
    std::ranges::sort(sorted_);
  }

  PatternTable(const plan::Plan& plan, const plan::PatternDurations& durations,
               VaryingSetting setting)
      : PatternTable(plan, durations.patterns(), std::move(setting), [&](std::string_view id) {
          return plan::duration_for(durations, id).value_or(0);
        }) {}

  // If the job's runs differ in their numbers, that is added to `varying` and the result is 0.
  std::int64_t value_for(const plan::Job& job, std::vector<VaryingSetting>& varying) const {
    const plan::Shape id = plan::shape_of(plan_.expressions, job.id);
    const std::vector<std::string_view> patterns = patterns_that_start_like(id.prefix);
    if (patterns.empty()) {
      return 0;
    }

    const auto picks_runs = [&](std::string_view pattern) {
      return may_pick_names(pattern, id, plan_.expressions);
    };
    const bool may_differ = std::ranges::any_of(patterns, picks_runs);

    const std::optional<std::int64_t> value =
        common_value(plan_, job, may_differ ? max_compared_runs : 1, [&](const plan::Moment& run) {
          return value_of_(plan::render(plan_.expressions, job.id, run));
        });
    if (!value) {
      varying.push_back(setting_);
    }
    return value.value_or(0);
  }

 private:
  // The first `*` of such a pattern is within the prefix, or the pattern spells all of it out.
  std::vector<std::string_view> patterns_that_start_like(std::string_view prefix) const {
    std::vector<std::string_view> found;
    for (const std::size_t position : patterns_.candidates(prefix)) {
      found.emplace_back(patterns_.begin()[static_cast<std::ptrdiff_t>(position)]);
    }

    for (auto next = std::ranges::lower_bound(sorted_, prefix);
         next != sorted_.end() && next->starts_with(prefix); ++next) {
      found.push_back(*next);
    }
    return found;
  }

  const plan::Plan& plan_;
  const plan::Patterns& patterns_;
  std::vector<std::string_view> sorted_;
  VaryingSetting setting_;
  ValueOf value_of_;
};

}  // namespace

support::Store<plan::JobId, RunSettings> lower_run_settings(const plan::Plan& plan) {
  const PatternTable time_limits(plan, plan.time_limits, {"a time limit", "time_limits"});
  const PatternTable deadlines(plan, plan.deadlines, {"a deadline", "deadlines"});
  const PatternTable wait_limits(plan, plan.wait_limits, {"a wait limit", "wait_limits"});

  std::vector<PatternTable> pools;
  pools.reserve(plan.pools.size());
  for (const plan::Pool& pool : plan.pools) {
    pools.emplace_back(plan, pool.patterns, VaryingSetting{"a pool", "pools." + pool.name},
                       [&](std::string_view id) { return pool.holds(id) ? 1 : 0; });
  }

  support::Store<plan::JobId, RunSettings> all;
  for (const plan::Job& job : plan.jobs) {
    RunSettings& settings = all[all.add({})];
    const auto* batch = std::get_if<plan::Batch>(&job.work);
    if (batch != nullptr && batch->state == plan::Batch::State::Skip) {
      continue;
    }

    settings.time_limit = time_limits.value_for(job, settings.varying);
    settings.deadline = deadlines.value_for(job, settings.varying);
    settings.wait_limit = wait_limits.value_for(job, settings.varying);

    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      if (pools[pool].value_for(job, settings.varying) != 0) {
        settings.pools.push_back(pool);
      }
    }
  }
  return all;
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
