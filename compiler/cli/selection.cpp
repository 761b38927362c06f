#include "compiler/cli/selection.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/named_workflows.h"
#include "compiler/cli/output.h"
#include "compiler/cli/report.h"
#include "compiler/driver/compile.h"
#include "runtime/plan/codec/plan_file.h"

namespace pwc::cli {

bool names_plan(const project::Request& request) {
  const std::filesystem::path& first = request.paths.front();
  return request.paths.size() == 1 && !project::is_source(first) &&
         request.file_system->is_file(first);
}

time::DateRange parse_dates_argument(const std::string& text) {
  const std::optional<time::DateRange> dates = time::parse_dates(text);
  if (!dates) {
    throw Failure(fmt::format("`{}` is not a date: write YYYY-MM-DD, or FROM,TO", text));
  }

  if (dates->size() == 0) {
    write_message(fmt::format("pwc: `{}` ends before it starts, so it has no runs\n", text));
  }
  return *dates;
}

void require_compiled(const plan::Plan& plan, time::DateRange dates) {
  const bool has_batch = std::ranges::any_of(plan.jobs, [](const plan::Job& job) {
    return std::holds_alternative<plan::Batch>(job.work);
  });
  if (!has_batch || dates.size() == 0) {
    return;
  }

  for (const time::Day day : {dates.first, dates.last}) {
    if (!plan.dates.contains(day)) {
      throw Failure(
          fmt::format("{} is outside the project's date range, {} to {}\n"
                      "help: set `first` and `last` under `[dates]` in pwc.toml",
                      time::format_date(day), time::format_date(plan.dates.first),
                      time::format_date(plan.dates.last)));
    }
  }
}

void for_each_run(const plan::Plan& plan, time::DateRange dates,
                  const std::function<void(const plan::Run&)>& visit) {
  constexpr time::Day days_at_once = 8;

  for (time::Day first = dates.first; first <= dates.last; first += days_at_once) {
    const time::Day last = std::min(dates.last, first + days_at_once - 1);
    for (const plan::Run& run : plan::runs_on(plan, {first, last})) {
      visit(run);
    }
  }
}

std::optional<plan::Plan> load_plan(const project::Request& request, const driver::Options& options,
                                    time::DateRange dates) {
  if (!names_plan(request)) {
    const driver::Compilation compilation = driver::compile(request, driver::Checks::Skip, options);
    report_findings(compilation);
    return compilation.has_errors() ? std::nullopt
                                    : std::optional(with_named_workflows(compilation, dates));
  }

  if (!request.properties.empty() || !request.sources.empty() || !request.settings_file.empty()) {
    throw Failure("-D, --source and --project apply to sources, and a plan is compiled already");
  }
  return plan::read_plan(request.paths.front());
}

}  // namespace pwc::cli
