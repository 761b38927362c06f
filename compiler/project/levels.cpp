#include "compiler/project/levels.h"

namespace pwc::project {

void apply_levels(std::vector<diagnostics::Diagnostic>& findings, const Settings& settings) {
  std::vector<diagnostics::Diagnostic> kept;

  for (diagnostics::Diagnostic& finding : findings) {
    const auto set = settings.levels.find(finding.rule);
    const std::optional<diagnostics::Severity> level =
        set == settings.levels.end() ? finding.severity : set->second;

    if (level) {
      finding.severity = *level;
      kept.push_back(std::move(finding));
    }
  }
  findings = std::move(kept);
}

}  // namespace pwc::project
