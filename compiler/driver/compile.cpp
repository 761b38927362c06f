#include "compiler/driver/compile.h"

#include <algorithm>

#include "compiler/checks/checks.h"
#include "compiler/driver/size.h"
#include "compiler/frontend/oozie/oozie.h"
#include "compiler/frontend/pbc/pbc.h"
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

void run_passes(const frontend::Context& context, Checks checks) {
  frontend::pbc::compile(context);
  frontend::oozie::compile(context);

  if (check_size(context.program, context.diagnostics) && checks == Checks::Run) {
    checks::run(context.program, context.files, context.diagnostics);
  }
}

}  // namespace

std::size_t Compilation::count(diagnostics::Severity severity) const {
  return std::ranges::count(findings, severity, &diagnostics::Diagnostic::severity);
}

Compilation compile(const project::Request& request, Checks checks) {
  Compilation result;
  diagnostics::Diagnostics found;

  result.project = project::open(request, result.files, found);
  const auto& [settings, inputs] = result.project;
  result.program = std::make_unique<ir::Program>(plan_without_jobs(settings));

  // Wrong settings would only lead to wrong findings.
  if (!found.has_errors()) {
    run_passes({settings, inputs, result.files, *result.program, found}, checks);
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
