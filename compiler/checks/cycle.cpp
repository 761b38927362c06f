// Runs that wait for each other never start. Jobs may well depend on each other, as long as the
// loop goes back in time.

#include <algorithm>

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/checks/wait_paths.h"
#include "compiler/ir/wording.h"

namespace pwc::checks {
namespace {

// A wait for a later date is the likeliest to be the mistake.
void start_at_likeliest_mistake(const Context& context, WaitPath& path) {
  const auto start = std::ranges::min_element(path, {}, [&](const dependencies::Wait& wait) {
    return std::pair(!waits_for_later_date(wait), context.order_of(place_of(context, wait)));
  });
  std::rotate(path.begin(), start, path.end());
}

// The text gives the dates of the first run on which all the PBC jobs of the path run, as far apart
// as they do in the path.
std::string when_runs_meet(const Context& context, const WaitPath& path) {
  constexpr std::int64_t edge = 45;

  const time::DaySet every_day(context.plan.dates);
  time::DaySet days = every_day;

  for (const dependencies::Wait& wait : path) {
    const plan::Schedule& schedule =
        context.plan.schedules[context.plan.jobs[wait.run.job].schedule];

    if (const auto* daily = std::get_if<plan::Daily>(&schedule);
        daily && daily->days != every_day) {
      days &= daily->days.shifted(path.front().run.moment.day - wait.run.moment.day);
    }
  }
  return ir::describe_days(days, every_day, edge);
}

}  // namespace

void check_cycle(const Context& context, diagnostics::Diagnostics& out) {
  for (WaitPath& path : distinct_paths(context, dependencies::Deadlock::Kind::Cycle)) {
    if (may_be_met_sooner(context, path)) {
      continue;
    }
    start_at_likeliest_mistake(context, path);

    const plan::Run& first = path.front().run;
    const std::string message =
        path.size() == 1 ? fmt::format("`{}` waits for itself on {}", context.id_of(first),
                                       context.time_of(first))
                         : fmt::format("runs wait for each other on {}: {}", context.time_of(first),
                                       describe_path(context, path));

    diagnostics::Diagnostic& finding =
        out.report(diagnostics::rules::cycle, place_of(context, path.front()), message);
    explain_path(context, path, finding);

    const bool is_within_a_date = std::ranges::none_of(path, waits_for_later_date);
    if (const std::string when = is_within_a_date ? when_runs_meet(context, path) : "";
        !when.empty()) {
      finding.note("the jobs meet in this way only " + when);
    }
    finding.help(path.size() == 1
                     ? "remove this requirement, or make it that of an earlier run"
                     : "remove one of these requirements, or make it that of an earlier run");
  }
}

}  // namespace pwc::checks
