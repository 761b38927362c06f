#include "compiler/cli/report.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/cli/output.h"
#include "compiler/diagnostics/print/print.h"
#include "compiler/secrets/rules.h"
#include "runtime/support/prose.h"

namespace pwc::cli {

void report_findings(const driver::Compilation& compilation, bool is_verbose) {
  // The runs that follow fail without their secrets, so each variable is named.
  const diagnostics::Rule* unfolded =
      compilation.project.settings.is_only_checked ? nullptr : &diagnostics::rules::secret_left_out;

  write_message(diagnostics::to_text(compilation.findings, compilation.files,
                                     {messages_take_colour(), is_verbose, unfolded}));
}

std::string counted_jobs(const plan::Plan& plan) {
  std::vector<bool> is_name(plan.expressions.strings.size());
  for (const plan::Job& job : plan.jobs) {
    is_name[support::index_of(job.name)] = true;
  }

  const std::string jobs = support::counted(std::ranges::count(is_name, true), "job");
  const auto unscheduled = std::ranges::count_if(
      plan.jobs, [&](const plan::Job& job) { return !plan.has_schedule(job); });
  return unscheduled == 0 ? jobs : fmt::format("{} ({} with no schedule)", jobs, unscheduled);
}

}  // namespace pwc::cli
