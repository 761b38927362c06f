// A run that needs what a later date's run makes does start, but late, and each day again.

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/search/producers.h"

namespace pwc::checks {
namespace {

// A name without a year is first made some days into the date range, and stands for an earlier run
// until then. So the examples are taken from further on, where the range allows.
constexpr time::Day days_to_settle = 366;

// Some needs are met late only on some dates of a week or a month.
constexpr int runs_tried = 31;

bool may_wait_for_later_date(const dependencies::Demand& demand) {
  return std::ranges::any_of(demand.match->links,
                             [](const auto& link) { return link && link->max_lag > 0; });
}

// The wait is an example, which holds for every user of the demand but for the job's id.
std::optional<dependencies::Wait> wait_for_later_date(const Context& context,
                                                      dependencies::Use user,
                                                      plan::Producers& producers) {
  const plan::Plan& plan = context.plan;
  time::Day from =
      std::min(plan.dates.first + days_to_settle, std::midpoint(plan.dates.first, plan.dates.last));

  for (int tried = 0; tried < runs_tried; ++tried) {
    const std::optional<plan::Moment> moment =
        dependencies::first_run(plan, plan.jobs[user.job].schedule, from);
    if (!moment) {
      break;
    }
    from = moment->day + 1;

    const plan::Run run{user.job, *moment};
    for (const plan::Need& need : plan::needs_of(plan, run, user.index)) {
      for (const plan::Run& producer : producers.awaited_by(run, need)) {
        if (producer.moment.day > moment->day && !context.is_coordinator(producer.job)) {
          return dependencies::Wait{run, user.index, need.name, producer};
        }
      }
    }
  }
  return std::nullopt;
}

// A job that is skipped never waits, and one that is told to start that late is meant to.
bool is_held_up(const plan::Plan& plan, const plan::Run& run, const plan::Run& producer) {
  const auto& batch = std::get<plan::Batch>(plan.jobs[run.job].work);
  const time::WallTime made = (producer.moment.day + 1) * time::seconds_per_day;

  return batch.state != plan::Batch::State::Skip &&
         (!batch.start_after ||
          plan::evaluate(plan.expressions, *batch.start_after, run.moment) < made);
}

}  // namespace

void check_waits_for_future(const Context& context, diagnostics::Diagnostics& out) {
  // A need on which a run never starts has its error.
  std::set<source::Location> reported;
  for (const dependencies::Deadlock& deadlock : context.deadlocks) {
    for (const dependencies::Wait& wait : deadlock.waits) {
      reported.insert(context.place_of_need({wait.run.job, wait.need}));
    }
  }

  std::optional<plan::Producers> producers;
  for (const dependencies::Demand& demand : context.graph.demands()) {
    if (!may_wait_for_later_date(demand) || context.is_coordinator(demand.users.front().job) ||
        context.may_be_made_elsewhere(demand)) {
      continue;
    }
    if (!producers) {
      producers.emplace(context.plan);
    }

    const auto wait = wait_for_later_date(context, demand.users.front(), *producers);
    if (!wait) {
      continue;
    }

    for (const dependencies::Use user : demand.users) {
      const plan::Run run{user.job, wait->run.moment};
      const source::Location place = context.place_of_need(user);

      if (!context.program.origin(user.job).is_start_in_doubt &&
          is_held_up(context.plan, run, wait->producer) && reported.insert(place).second) {
        out.report(diagnostics::rules::waits_for_future, place,
                   fmt::format("`{}` waits for a run of a later date", context.name_of(user.job)))
            .label(fmt::format("`{}` waits for `{}`", context.id_of(run),
                               context.id_of(wait->producer)))
            .help("check the sign of the offset; if the wait is meant, say so with `exec_date`");
      }
    }
  }
}

}  // namespace pwc::checks
