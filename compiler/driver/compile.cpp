#include "compiler/driver/compile.h"

#include <algorithm>

#include "compiler/checks/checks.h"
#include "compiler/driver/catalogue.h"
#include "compiler/driver/size.h"
#include "compiler/frontend/oozie/oozie.h"
#include "compiler/frontend/oozie/rules/related_findings.h"
#include "compiler/frontend/pbc/pbc.h"
#include "compiler/ir/oozie_sources.h"
#include "compiler/project/levels.h"
#include "compiler/secrets/findings.h"
#include "compiler/secrets/ledger.h"
#include "compiler/secrets/programs.h"

namespace pwc::driver {
namespace {

plan::Plan plan_without_jobs(const project::Settings& settings) {
  plan::Plan plan;
  plan.project = settings.name;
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

// Gives false if they have learnt that a property is a secret, and so have to start again.
bool run_front_ends(Compilation& result, secrets::LearntProperties& learnt,
                    ir::OozieSources* copies) {
  const auto& [settings, inputs] = result.project;
  const std::size_t known = learnt.size();

  secrets::Ledger ledger(settings.secrets, learnt, result.program->texts(), result.reported);
  secrets::point_out_in_programs(settings, ledger);

  const frontend::Context context{settings,        inputs,          result.files,
                                  *result.program, result.reported, ledger};
  frontend::pbc::compile(context);
  frontend::oozie::compile(context, copies);
  result.program->close();

  result.secret_variables = ledger.variables();
  result.secret_places = ledger.values();
  return learnt.size() == known;
}

std::set<std::string> oozie_lints(const diagnostics::Diagnostics& found,
                                  const source::Files& files) {
  std::set<std::string> rules;

  for (const diagnostics::Diagnostic& finding : found.sorted(files)) {
    // The note on a secret of `-D` has no place.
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
  Compilation result = translate(request, copies);
  conclude(result, checks);

  if (copies != nullptr) {
    copies->lints = oozie_lints(result.reported, result.files);
  }
  return result;
}

Compilation translate(const project::Request& request, ir::OozieSources* copies) {
  Compilation result;
  result.project = project::open(request, catalogue(), result.files, result.reported);

  const project::Settings& settings = result.project.settings;
  result.program = std::make_unique<ir::Program>(plan_without_jobs(settings));

  // Wrong settings would only lead to wrong findings.
  if (result.reported.has_errors()) {
    return result;
  }

  const diagnostics::Diagnostics of_settings = result.reported;
  secrets::LearntProperties learnt;

  while (!run_front_ends(result, learnt, copies)) {
    result.program = std::make_unique<ir::Program>(plan_without_jobs(settings));
    result.reported = of_settings;
    if (copies != nullptr) {
      *copies = {};
    }
  }

  result.can_be_checked = check_size(*result.program, result.reported);
  return result;
}

void conclude(Compilation& compilation, Checks checks) {
  if (checks == Checks::Skip) {
    compilation.findings = compilation.reported.sorted(compilation.files);
    std::erase_if(compilation.findings, [](const diagnostics::Diagnostic& finding) {
      return finding.rule->kind == diagnostics::Kind::Lint;
    });
    hide_secrets_in_findings(compilation);
    return;
  }

  if (compilation.can_be_checked) {
    checks::run(*compilation.program, compilation.files, compilation.reported);
  }
  compilation.findings = frontend::oozie::merge_related_findings(project::wanted_findings(
      compilation.reported, catalogue(), compilation.project.settings, compilation.files));
  hide_secrets_in_findings(compilation);
}

void hide_secrets_in_findings(Compilation& compilation) {
  secrets::hide_in_findings(secrets::Names(compilation.project.settings.secrets),
                            compilation.secret_places, compilation.files, compilation.findings);
}

}  // namespace pwc::driver
