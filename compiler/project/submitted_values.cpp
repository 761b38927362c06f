#include "compiler/project/submitted_values.h"

#include <algorithm>

#include "runtime/plan/patterns.h"

namespace pwc::project {

std::vector<std::string> properties_asked_by(const diagnostics::Diagnostic& finding) {
  std::vector<std::string> names;

  for (const diagnostics::SettingFix& fix : finding.settings) {
    const bool is_property = fix.table == "default_properties" || fix.table == "properties";
    if (is_property && std::holds_alternative<std::monostate>(fix.value)) {
      names.push_back(fix.key);
    }
  }
  return names;
}

bool is_answered_at_submission(const diagnostics::Diagnostic& finding, const Settings& settings) {
  const auto is_listed = [&](const std::string& name) {
    return std::ranges::any_of(settings.given_at_submission, [&](const std::string& pattern) {
      return plan::matches_pattern(pattern, name);
    });
  };

  const std::vector<std::string> names = properties_asked_by(finding);
  return !names.empty() && std::ranges::all_of(names, is_listed);
}

}  // namespace pwc::project
