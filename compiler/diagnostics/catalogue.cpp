#include "compiler/diagnostics/catalogue.h"

#include <algorithm>

#include "runtime/support/near_match.h"

namespace pwc::diagnostics {

const Rule* find_rule(Catalogue catalogue, std::string_view name) {
  const auto found = std::ranges::find(catalogue, name, &Rule::name);
  return found == catalogue.end() ? nullptr : *found;
}

void suggest_rule(Catalogue catalogue, const std::string& name, Diagnostic& finding) {
  std::vector<std::string> names;
  for (const Rule* rule : catalogue) {
    names.emplace_back(rule->name);
  }

  if (const std::optional<std::string> match = support::near_match(name, names)) {
    finding.suggest(name, *match);
  } else {
    finding.help("`pwc explain` lists the rules");
  }
}

}  // namespace pwc::diagnostics
