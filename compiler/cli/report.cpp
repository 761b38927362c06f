#include "compiler/cli/report.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "compiler/cli/output.h"
#include "compiler/diagnostics/print/print.h"
#include "runtime/support/prose.h"

namespace pwc::cli {

void report_findings(const driver::Compilation& compilation) {
  using diagnostics::Severity;

  if (compilation.findings.empty()) {
    return;
  }

  std::vector<std::string> counts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const auto count = static_cast<std::int64_t>(compilation.count(severity));
    if (count > 0) {
      counts.push_back(support::counted(count, diagnostics::name_of(severity)));
    }
  }

  write_message(
      diagnostics::to_text(compilation.findings, compilation.files, messages_take_colour()));
  write_message(absl::StrJoin(counts, ", ") + "\n");
}

std::string counted_jobs(const plan::Plan& plan) {
  std::vector<bool> is_name(plan.expressions.strings.size());
  for (const plan::Job& job : plan.jobs) {
    is_name[support::index_of(job.name)] = true;
  }
  return support::counted(std::ranges::count(is_name, true), "job");
}

}  // namespace pwc::cli
