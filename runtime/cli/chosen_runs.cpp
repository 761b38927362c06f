#include "runtime/cli/chosen_runs.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/output.h"
#include "runtime/plan/calls.h"
#include "runtime/plan/java_regex.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::run_cli {
namespace {

// Patriot's filters are Ruby's, and PCRE2's syntax is as good as the same.
void apply_filter(const std::string& pattern, const plan::Plan& plan,
                  std::vector<plan::Run>& runs) {
  const scheduler::Catalog catalog(plan);

  try {
    const plan::JavaRegex filter(pattern, plan::JavaRegex::Syntax::Pcre);
    std::erase_if(runs, [&](const plan::Run& run) { return !filter.is_found_in(catalog.id(run)); });
  } catch (const plan::CallError& error) {
    throw Failure(fmt::format("--filter: {}", error.what()));
  }
}

std::string format_dates(plan::DateRange dates) {
  const std::string first = plan::format_date(dates.first);
  return dates.first == dates.last ? first : first + " to " + plan::format_date(dates.last);
}

// Outside its dates a plan has no PBC runs, and running the rest would pass for a full success.
void require_within_range(const plan::Plan& plan, plan::DateRange dates) {
  const auto is_batch = [](const plan::Job& job) {
    return std::holds_alternative<plan::Batch>(job.work);
  };

  if (dates.size() > 0 && !(plan.dates.contains(dates.first) && plan.dates.contains(dates.last)) &&
      std::ranges::any_of(plan.jobs, is_batch)) {
    throw Failure(
        fmt::format("the plan's PBC jobs are compiled for {}, which does not cover {}\nhelp: set "
                    "`dates` in pwc.toml, and build the plan again",
                    format_dates(plan.dates), format_dates(dates)));
  }
}

}  // namespace

std::vector<plan::Run> choose_runs(const Options& options, const plan::Plan& plan,
                                   plan::DateRange dates) {
  require_within_range(plan, dates);
  std::vector<plan::Run> runs = scheduler::list_runs(plan, dates);

  if (!options.filter.empty()) {
    apply_filter(options.filter, plan, runs);
  }

  if (runs.empty()) {
    print_message(fmt::format("the plan has no runs on {}{}", format_dates(dates),
                              options.filter.empty() ? "" : " that match the filter"));
  }
  return runs;
}

}  // namespace pwc::run_cli
