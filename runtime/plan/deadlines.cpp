#include "runtime/plan/deadlines.h"

#include <algorithm>

#include "runtime/plan/due_time.h"
#include "runtime/plan/evaluate.h"

namespace pwc::plan {
namespace {

std::optional<time::Instant> time_after_due(const Plan& plan, const Run& run, std::string_view id,
                                            const PatternDurations& durations) {
  const std::int64_t seconds = duration_for(durations, id).value_or(0);
  return seconds != 0 ? std::optional(due_instant(plan, run) + seconds) : std::nullopt;
}

// The bound is beyond any calendar, and keeps a plan's numbers from overflowing as milliseconds.
std::int64_t seconds_of(const Plan& plan, NumberId number, const Run& run) {
  constexpr std::int64_t most = std::int64_t{1} << 39;

  return std::clamp(evaluate(plan.expressions, number, run.moment), -most, most);
}

void add_deadlines(std::vector<Deadline>& deadlines, const Plan& plan, const Run& run,
                   const Sla& sla) {
  const time::Instant nominal_time = seconds_of(plan, sla.nominal_time, run);
  const bool is_silent =
      sla.is_silent && evaluate(plan.expressions, *sla.is_silent, run.moment) != 0;

  const auto add = [&](Deadline::Kind kind, std::optional<NumberId> limit, bool mails) {
    if (limit) {
      const time::Instant base = kind == Deadline::Kind::Duration ? 0 : nominal_time;
      deadlines.push_back({kind, base + seconds_of(plan, *limit, run), sla.step,
                           mails && !is_silent ? sla.contacts : std::vector<std::string>(),
                           is_silent});
    }
  };

  add(Deadline::Kind::Start, sla.should_start, sla.mails_start);
  add(Deadline::Kind::End, sla.should_end, sla.mails_end);
  add(Deadline::Kind::Duration, sla.max_duration, sla.mails_duration);
}

}  // namespace

bool has_deadlines(const Plan& plan) {
  return !plan.deadlines.empty() || std::ranges::any_of(plan.jobs, [](const Job& job) {
    const auto* action = std::get_if<Action>(&job.work);
    return action != nullptr && !action->slas.empty();
  });
}

std::vector<Deadline> deadlines_of(const Plan& plan, const Run& run, std::string_view id) {
  std::vector<Deadline> deadlines;
  if (const std::optional<time::Instant> end = time_after_due(plan, run, id, plan.deadlines)) {
    deadlines.push_back({Deadline::Kind::End, *end});
  }

  if (const auto* action = std::get_if<Action>(&plan.jobs[run.job].work)) {
    for (const Sla& sla : action->slas) {
      add_deadlines(deadlines, plan, run, sla);
    }
  }
  return deadlines;
}

std::optional<time::Instant> end_deadline(const Plan& plan, const Run& run, std::string_view id) {
  std::optional<time::Instant> earliest;
  for (const Deadline& deadline : deadlines_of(plan, run, id)) {
    if (deadline.kind == Deadline::Kind::End && deadline.step.empty()) {
      earliest = std::min(earliest.value_or(deadline.seconds), deadline.seconds);
    }
  }
  return earliest;
}

std::optional<time::Instant> give_up_time(const Plan& plan, const Run& run, std::string_view id) {
  return time_after_due(plan, run, id, plan.wait_limits);
}

}  // namespace pwc::plan
