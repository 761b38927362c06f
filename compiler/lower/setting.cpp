#include "compiler/lower/setting.h"

#include <algorithm>
#include <utility>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/shape.h"

namespace pwc::lower {

Setting lower_setting(const plan::Plan& plan, std::string_view name, plan::List entries) {
  const bool varies = std::ranges::any_of(entries, [&](const plan::Entry& entry) {
    return entry.span || !plan::is_undated(plan.expressions, entry);
  });

  std::vector<std::string> values =
      plan::render(plan.expressions, entries, {.day = plan.dates.first});
  return {name, std::move(entries), std::move(values), varies};
}

}  // namespace pwc::lower
