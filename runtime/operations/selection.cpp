#include "runtime/operations/selection.h"

#include <fmt/core.h>

#include "runtime/operations/error.h"
#include "runtime/operations/filter.h"
#include "runtime/operations/loaded_plan.h"

namespace pwc::operations {
namespace {

void apply_filter(const plan::Plan& plan, const Selection& selection,
                  scheduler::ChosenRuns& choice) {
  const scheduler::PlanCatalog catalog(plan);
  const Filter filter(selection.filter);

  // One job may be wanted for a year among thousands, so no name is looked up for each run.
  const scheduler::JobNames names(selection.jobs.begin(), selection.jobs.end());
  std::vector<bool> is_wanted;
  for (const plan::Job& job : plan.jobs) {
    is_wanted.push_back(names.empty() || names.contains(plan.expressions.strings[job.name]));
  }

  choice.runs = scheduler::list_runs(plan, selection.dates, [&](const plan::Run& run) {
    return is_wanted[support::index_of(run.job)] && filter.matches(catalog.id(run));
  });

  choice.jobs.emplace();
  for (const plan::Run& run : choice.runs) {
    choice.jobs->insert(catalog.job_name(run));
  }
}

std::string format_dates(time::DateRange dates) {
  const std::string first = time::format_date(dates.first);
  return dates.first == dates.last ? first : first + " to " + time::format_date(dates.last);
}

// Outside its dates a plan has no PBC runs, and running the rest would pass for a full success.
void require_within_range(const plan::Plan& plan, time::DateRange dates) {
  if (dates.size() > 0 && !(plan.dates.contains(dates.first) && plan.dates.contains(dates.last)) &&
      scheduler::has_pbc_jobs(plan)) {
    throw Error(Error::Kind::DatesNotCompiled,
                fmt::format("the plan's PBC jobs are compiled for {}, which does not cover {}",
                            format_dates(plan.dates), format_dates(dates)));
  }
}

}  // namespace

scheduler::ChosenRuns choose_runs(const plan::Plan& plan, const Selection& selection) {
  scheduler::ChosenRuns choice = fitting_runs(plan, selection);
  require_some_runs(choice.runs.size(), selection);
  return choice;
}

scheduler::ChosenRuns fitting_runs(const plan::Plan& plan, const Selection& selection) {
  require_within_range(plan, selection.dates);

  scheduler::ChosenRuns choice{.first_date = selection.dates.first};
  if (selection.filter.empty() && selection.jobs.empty()) {
    choice.runs = scheduler::list_runs(plan, selection.dates);
  } else {
    apply_filter(plan, selection, choice);
  }
  return choice;
}

void require_some_runs(std::size_t count, const Selection& selection) {
  if (count == 0) {
    throw Error(
        Error::Kind::NoRunsSelected,
        fmt::format("the plan has no runs{} on {}{}",
                    selection.jobs.empty() ? "" : " of those jobs", format_dates(selection.dates),
                    selection.filter.empty() ? "" : " that match the filter"));
  }
}

void list_planned_runs(const Selection& selection, const Visit<std::string>& visit) {
  const LoadedPlan loaded(selection.plan);

  for (const plan::Run& run : choose_runs(loaded.plan(), selection).runs) {
    visit(scheduler::id_of(loaded.plan(), run));
  }
}

}  // namespace pwc::operations
