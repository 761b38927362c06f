#include "compiler/diagnostics/catalogue.h"

#include <algorithm>
#include <array>

#include "compiler/diagnostics/near_match.h"
#include "gathered_rules.h"

namespace pwc::diagnostics {
namespace {

constexpr auto rules_by_name = [] {
  auto sorted = rules::gathered;
  std::ranges::sort(sorted, {}, &Rule::name);
  return sorted;
}();

static_assert(std::ranges::adjacent_find(rules_by_name, {}, &Rule::name) == rules_by_name.end(),
              "two rules have one name");

}  // namespace

std::span<const Rule* const> all_rules() {
  return rules_by_name;
}

const Rule* find_rule(std::string_view name) {
  const auto* found = std::ranges::find(rules_by_name, name, &Rule::name);
  return found == rules_by_name.end() ? nullptr : *found;
}

std::string help_for_unknown_rule(std::string_view name) {
  std::vector<std::string> names;
  for (const Rule* rule : all_rules()) {
    names.emplace_back(rule->name);
  }

  const std::optional<std::string> match = near_match(name, names);
  return match ? "did you mean `" + *match + "`?" : "`pwc explain` lists the rules";
}

std::string_view name_of(Severity severity) {
  switch (severity) {
    case Severity::Note:
      return "note";
    case Severity::Warning:
      return "warning";
    case Severity::Error:
      break;
  }
  return "error";
}

}  // namespace pwc::diagnostics
