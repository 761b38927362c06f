#include "compiler/lsp/next_runs.h"

#include <algorithm>

#include "runtime/plan/due_time.h"

namespace pwc::lsp {
namespace {

constexpr std::size_t runs_shown = 3;

// A job may run every minute or once in years, so the days that are searched double each time.
void add_runs_around(const plan::Plan& plan, plan::JobId job, time::Instant now, bool looks_back,
                     std::vector<plan::Run>& runs) {
  const plan::Schedule& schedule = plan.schedules[plan.jobs[job].schedule];
  const time::DateRange extent = plan::extent(schedule, plan.zone);

  // A run is due some time after its date.
  const time::Day earliest = plan.zone.day_at(now - plan.lag) - 1;
  time::Day from = looks_back ? extent.last : std::max(extent.first, earliest);
  const std::size_t enough = runs.size() + runs_shown;

  for (std::int64_t size = 1; extent.contains(from) && runs.size() < enough; size *= 2) {
    const time::DateRange days =
        looks_back ? time::DateRange{std::max(from - size + 1, extent.first), from}
                   : time::DateRange{from, std::min(from + size - 1, extent.last)};
    from += looks_back ? -size : size;

    for (const plan::Moment& moment : plan::runs_on(schedule, days, plan.zone)) {
      if (looks_back || plan::due_instant(plan, {job, moment}) >= now) {
        runs.push_back({job, moment});
      }
    }
  }
}

}  // namespace

NextRuns next_runs(const plan::Plan& plan, const std::vector<plan::JobId>& jobs,
                   time::Instant now) {
  NextRuns next;
  std::vector<plan::Run>& runs = next.runs;

  for (const bool looks_back : {false, true}) {
    if (runs.empty()) {
      next.are_past = looks_back;
      for (const plan::JobId job : jobs) {
        add_runs_around(plan, job, now, looks_back, runs);
      }
    }
  }

  std::ranges::stable_sort(runs, {},
                           [&](const plan::Run& run) { return plan::due_instant(plan, run); });

  const auto excess = static_cast<std::ptrdiff_t>(runs.size() - std::min(runs.size(), runs_shown));
  const auto first = next.are_past ? runs.begin() : runs.end() - excess;
  runs.erase(first, first + excess);
  return next;
}

}  // namespace pwc::lsp
