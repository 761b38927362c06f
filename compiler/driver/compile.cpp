#include "compiler/driver/compile.h"

#include <algorithm>

#include "compiler/backend/airflow/rules.h"
#include "compiler/backend/common/rules.h"
#include "compiler/checks/checks.h"
#include "compiler/checks/rules.h"
#include "compiler/driver/catalogue.h"
#include "compiler/driver/front_ends.h"
#include "compiler/driver/size.h"
#include "compiler/frontend/oozie/rules/related_findings.h"
#include "compiler/link/linker.h"
#include "compiler/project/levels.h"
#include "compiler/project/rules.h"
#include "compiler/secrets/collector.h"
#include "compiler/secrets/findings.h"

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
  plan.awaited_products = settings.awaited_products;
  plan.programs = settings.programs;
  plan.probes = settings.probes;
  plan.time_limits = plan::PatternDurations(settings.time_limits);
  plan.deadlines = plan::PatternDurations(settings.deadlines);
  plan.wait_limits = plan::PatternDurations(settings.wait_limits);
  plan.pools = settings.pools;
  return plan;
}

// The program is made anew from all the units. The result is what they have shown of the secrets.
secrets::Learnt compile_and_link(Compilation& result, const FrontEnds& front_ends,
                                 const secrets::Learnt& learnt) {
  result.program = std::make_unique<ir::Program>(plan_without_jobs(result.project.settings));
  result.surveys.clear();
  link::Linker linker(*result.program, result.files, result.reported);

  front_ends.run(learnt, [&](const ir::SharedUnit& unit) {
    linker.add(*unit);
    if (unit->survey) {
      result.surveys.push_back(unit->survey);
    }
  });
  result.program->close();

  result.secret_variables = linker.secrets().variables();
  result.secret_places = linker.secrets().values();
  return linker.secrets().learnt();
}

// The result is false if a pass has shown nothing that it was not told, so that its work stands.
bool learn(secrets::Learnt& known, secrets::Learnt shown, const Options& options) {
  shown.properties.places.insert(known.properties.places.begin(), known.properties.places.end());
  shown.properties.names.insert(known.properties.names.begin(), known.properties.names.end());

  // With more secret properties, other values will be left out.
  if (shown.properties != known.properties) {
    known = {std::move(shown.properties)};
    return true;
  }

  // Only the copies of the sources need these, and they have no effect on what is left out.
  if (options.keeps_oozie_sources && known.left_out.empty() && !shown.left_out.empty()) {
    known = std::move(shown);
    return true;
  }
  return false;
}

std::set<std::string> oozie_lints(const diagnostics::Diagnostics& found,
                                  const source::Files& files) {
  std::set<std::string> rules;

  for (const diagnostics::Diagnostic& finding : found.sorted(files)) {
    // The note on a secret of `-D` has no place.
    const std::filesystem::path kind =
        finding.location.has_place() ? files[finding.location.file].path.extension() : ".xml";
    const bool is_oozies = kind == ".xml" || kind == ".properties";

    if (is_oozies && finding.severity != diagnostics::Severity::Error) {
      rules.emplace(finding.rule->name);
    }
  }
  return rules;
}

// Only a back end makes the first two findings, and only timings show some deadlines to be missed.
std::vector<const diagnostics::Rule*> unchecked_rules(const Options& options) {
  namespace rules = diagnostics::rules;

  std::vector unchecked{&rules::weaker_in_target, &rules::catches_up_from_start};
  if (options.timings.empty()) {
    unchecked.push_back(&rules::deadline_too_early);
  }
  return unchecked;
}

void hide_secrets_in_findings(Compilation& compilation) {
  secrets::hide_in_findings(secrets::Names(compilation.project.settings.secrets),
                            compilation.secret_places, compilation.files, compilation.findings);
}

}  // namespace

std::size_t Compilation::count(diagnostics::Severity severity) const {
  return std::ranges::count(findings, severity, &diagnostics::Diagnostic::severity);
}

Compilation compile(const project::Request& request, Checks checks, const Options& options) {
  Compilation result = translate(request, options);
  frontend::throw_if_cancelled(options.stop);
  conclude(result, checks, options);
  frontend::throw_if_cancelled(options.stop);

  if (options.keeps_oozie_sources) {
    result.program->oozie_sources().lints = oozie_lints(result.reported, result.files);
  }
  return result;
}

Compilation translate(const project::Request& request, const Options& options) {
  Compilation result;
  result.project = project::open(request, catalogue(), result.files, result.reported);

  const project::Settings& settings = result.project.settings;
  result.program = std::make_unique<ir::Program>(plan_without_jobs(settings));

  // Wrong settings would only lead to wrong findings.
  if (result.reported.has_errors()) {
    return result;
  }

  const diagnostics::Diagnostics of_settings = result.reported;
  const FrontEnds front_ends(request, result, options);
  secrets::Learnt learnt;

  while (learn(learnt, compile_and_link(result, front_ends, learnt), options)) {
    result.reported = of_settings;
  }
  if (options.cache) {
    options.cache->drop_unused();
  }

  result.can_be_checked = check_size(*result.program, result.reported);
  return result;
}

void conclude(Compilation& compilation, Checks checks, const Options& options) {
  if (checks == Checks::Skip) {
    compilation.findings = compilation.reported.sorted(compilation.files);
    std::erase_if(compilation.findings, [](const diagnostics::Diagnostic& finding) {
      return finding.rule->kind == diagnostics::Kind::Lint;
    });
    compilation.findings = frontend::oozie::merge_related_findings(std::move(compilation.findings));
    hide_secrets_in_findings(compilation);
    return;
  }

  if (compilation.can_be_checked) {
    checks::run(*compilation.program, compilation.project, compilation.files, options.timings,
                compilation.reported, options.stop);
  }
  compilation.findings = frontend::oozie::merge_related_findings(
      project::wanted_findings(compilation.reported, catalogue(), unchecked_rules(options),
                               compilation.project.settings, compilation.files));
  hide_secrets_in_findings(compilation);
}

void add_findings(Compilation& compilation, const diagnostics::Diagnostics& found) {
  for (diagnostics::Diagnostic& finding :
       project::wanted_findings(found, catalogue(), /*unchecked=*/catalogue(),
                                compilation.project.settings, compilation.files)) {
    // The comments themselves have had their findings.
    if (finding.rule != &diagnostics::rules::bad_ignore) {
      compilation.findings.push_back(std::move(finding));
    }
  }
  hide_secrets_in_findings(compilation);
}

}  // namespace pwc::driver
