#include "compiler/diff/checkouts.h"

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/str_replace.h>

#include "compiler/ir/home.h"
#include "runtime/plan/compared_products.h"

namespace pwc::diff {

// A source may also spell out a path that happens to lie in one of the checkouts. So a string takes
// the form of one in the other plan that differs from it in nothing but those two paths.
void move_to_checkout_of(const plan::Plan& other, plan::Plan& plan) {
  if (plan.home.empty() || other.home.empty() || plan.home == other.home) {
    return;
  }

  // No job's text has a NUL.
  std::vector<std::pair<std::string, std::string>> blanks;
  for (const std::string& home : {plan.home, other.home}) {
    for (const std::string& spelling : ir::spellings_of_home(home)) {
      blanks.emplace_back(spelling, std::string(1, '\0'));
    }
  }

  std::map<std::string, std::set<std::string_view>> twins;
  for (const std::string& string : other.expressions.strings) {
    if (std::string blanked = absl::StrReplaceAll(string, blanks); blanked != string) {
      twins[std::move(blanked)].insert(string);
    }
  }

  for (std::size_t index = 0; index < plan.expressions.strings.size(); ++index) {
    std::string& string = plan.expressions.strings[static_cast<plan::StringId>(index)];
    const std::string moved = absl::StrReplaceAll(string, {{plan.home, other.home}});

    const auto alike = twins.find(absl::StrReplaceAll(string, blanks));
    if (alike == twins.end() || alike->second.contains(moved)) {
      string = moved;
    } else if (!alike->second.contains(string)) {
      string = *alike->second.begin();
    }
  }
  plan.home = other.home;
  plan::derive_compared_products(plan);
}

}  // namespace pwc::diff
