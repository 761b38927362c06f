#include "compiler/driver/compile.h"

#include <algorithm>

#include "compiler/checks/checks.h"
#include "compiler/driver/size.h"
#include "compiler/frontend/oozie/oozie.h"
#include "compiler/frontend/pbc/pbc.h"
#include "compiler/ir/oozie_sources.h"
#include "compiler/project/levels.h"

namespace pwc::driver {
namespace {

plan::Plan plan_without_jobs(const project::Settings& settings) {
  plan::Plan plan;
  plan.zone = settings.zone;
  plan.dates = settings.dates;
  plan.lag = settings.lag;
  plan.mounts = settings.mounts;
  plan.external_products = settings.external_products;
  plan.programs = settings.programs;
  plan.probes = settings.probes;
  plan.time_limits = settings.time_limits;
  return plan;
}

void run_passes(const frontend::Context& context, Checks checks, ir::OozieSources* copies) {
  frontend::pbc::compile(context);
  frontend::oozie::compile(context, copies);

  if (check_size(context.program, context.diagnostics) && checks == Checks::Run) {
    checks::run(context.program, context.files, context.diagnostics);
  }
}

std::set<std::string> oozie_lints(const diagnostics::Diagnostics& found,
                                  const source::Files& files) {
  std::set<std::string> rules;

  for (const diagnostics::Diagnostic& finding : found.sorted(files)) {
    // The note on a secret has no place, so that its line is not printed.
    const std::filesystem::path kind =
        finding.span.has_place() ? files[finding.span.file].path.extension() : ".xml";
    const bool is_oozies = kind == ".xml" || kind == ".properties";

    if (is_oozies && finding.severity != diagnostics::Severity::Error) {
      rules.emplace(finding.rule->name);
    }
  }
  return rules;
}

}  // namespace

std::size_t Compilation::count(diagnostics::Severity severity) const {
  return std::ranges::count(findings, severity, &diagnostics::Diagnostic::severity);
}

Compilation compile(const project::Request& request, Checks checks, ir::OozieSources* copies) {
  Compilation result;
  diagnostics::Diagnostics found;

  result.project = project::open(request, result.files, found);
  const auto& [settings, inputs] = result.project;
  result.program = std::make_unique<ir::Program>(plan_without_jobs(settings));

  // Wrong settings would only lead to wrong findings.
  if (!found.has_errors()) {
    run_passes({settings, inputs, result.files, *result.program, found}, checks, copies);
  }
  if (copies != nullptr) {
    copies->lints = oozie_lints(found, result.files);
  }

  if (checks == Checks::Run) {
    result.findings = project::wanted_findings(found, settings, result.files);
  } else {
    result.findings = found.sorted(result.files);
    std::erase_if(result.findings, [](const diagnostics::Diagnostic& finding) {
      return finding.rule->kind == diagnostics::Kind::Lint;
    });
  }
  return result;
}

}  // namespace pwc::driver
