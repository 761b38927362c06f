#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/cli/report.h"
#include "compiler/cli/timings.h"
#include "compiler/diagnostics/print/print.h"
#include "compiler/driver/compile.h"

namespace pwc::cli {
namespace {

// A clean check must not pass for one that measured times have borne out.
void report_untimed(const plan::Plan& plan, const dependencies::Timings& timings) {
  std::set<std::string_view> names;
  for (const plan::Job& job : plan.jobs) {
    names.insert(plan.expressions.strings[job.name]);
  }
  const auto untimed =
      std::ranges::count_if(names, [&](std::string_view name) { return !timings.contains(name); });

  if (untimed == std::ssize(names)) {
    write_message("pwc: the store has no timings of these jobs, so only their due times count\n");
  } else if (untimed > 0) {
    write_message(fmt::format(
        "pwc: the store has no timings of {} of the {} jobs, which count as taking no time\n",
        untimed, names.size()));
  }
}

}  // namespace

Exit check(const Options& options) {
  driver::Options compiler = options.compiler;
  if (!options.timings.empty()) {
    compiler.timings = read_timings(options.timings);
  }

  const driver::Compilation compilation =
      driver::compile(options.sources, driver::Checks::Run, compiler);
  if (!options.timings.empty() && !compilation.has_errors()) {
    report_untimed(compilation.program->plan(), compiler.timings);
  }

  if (options.format == "json") {
    write_data(diagnostics::to_json(compilation.findings, compilation.files));
  } else if (options.format == "sarif") {
    write_data(diagnostics::to_sarif(compilation.findings, compilation.files));
  } else if (options.format == "github") {
    write_data(diagnostics::to_github(compilation.findings, compilation.files));
  } else if (compilation.findings.empty()) {
    write_message("no findings in " + counted_jobs(compilation.program->plan()) + "\n");
  } else {
    report_findings(compilation);
  }

  const bool is_denied =
      options.deny_warnings && compilation.count(diagnostics::Severity::Warning) > 0;
  return compilation.has_errors() || is_denied ? Exit::BadInput : Exit::Fine;
}

}  // namespace pwc::cli
