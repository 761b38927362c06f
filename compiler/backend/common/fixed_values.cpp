#include "compiler/backend/common/fixed_values.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/shape.h"

namespace pwc::backend {

std::vector<std::string> fixed_values(const plan::List& list, std::string_view setting,
                                      plan::JobId job, const Context& context) {
  const plan::Plan& plan = context.program.plan();
  const auto is_fixed = [&](const plan::Entry& entry) {
    return !entry.span && plan::is_undated(plan.expressions, entry);
  };

  if (!std::ranges::all_of(list, is_fixed)) {
    context
        .cannot_express(context.program.origin(job).job,
                        fmt::format("a value of `{}` that changes with the date", setting))
        .help("choose among fixed values with `if`");
  }
  return plan::render(plan.expressions, list, {.day = plan.dates.first});
}

std::string fixed_value(plan::TextId text, std::string_view setting, plan::JobId job,
                        const Context& context) {
  return fixed_values({plan::Entry{text}}, setting, job, context).front();
}

}  // namespace pwc::backend
