#include "runtime/cli/chosen_runs.h"

#include <fmt/core.h>

#include "runtime/cli/output.h"
#include "runtime/el/calls.h"
#include "runtime/el/java_regex.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::run_cli {
namespace {

// Patriot's filters are Ruby's, and PCRE2's syntax is as good as the same.
void apply_filter(const std::string& pattern, const plan::Plan& plan, time::DateRange dates,
                  scheduler::ChosenRuns& choice) {
  const scheduler::PlanCatalog catalog(plan);

  try {
    const el::JavaRegex filter(pattern, el::JavaRegex::Syntax::Pcre);
    choice.runs = scheduler::list_runs(
        plan, dates, [&](const plan::Run& run) { return filter.is_found_in(catalog.id(run)); });
  } catch (const el::CallError& error) {
    throw Failure(fmt::format("--filter: {}", error.what()));
  }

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
    throw Failure(
        fmt::format("the plan's PBC jobs are compiled for {}, which does not cover {}\nhelp: set "
                    "`dates` in pwc.toml, and build the plan again",
                    format_dates(plan.dates), format_dates(dates)));
  }
}

}  // namespace

scheduler::ChosenRuns choose_runs(const Options& options, const plan::Plan& plan) {
  const time::DateRange dates = options.dates.value_or(time::DateRange());
  require_within_range(plan, dates);

  scheduler::ChosenRuns choice{.first_date = dates.first};
  if (options.filter.empty()) {
    choice.runs = scheduler::list_runs(plan, dates);
  } else {
    apply_filter(options.filter, plan, dates, choice);
  }

  if (choice.runs.empty()) {
    print_message(fmt::format("the plan has no runs on {}{}", format_dates(dates),
                              options.filter.empty() ? "" : " that match the filter"));
  }
  return choice;
}

}  // namespace pwc::run_cli
