#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/cli/report.h"
#include "compiler/diagnostics/print/print.h"
#include "compiler/driver/compile.h"

namespace pwc::cli {

Exit check(const Options& options) {
  const driver::Compilation compilation =
      driver::compile(options.sources, driver::Checks::Run, options.compiler);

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
