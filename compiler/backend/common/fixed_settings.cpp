#include "compiler/backend/common/fixed_settings.h"

#include <fmt/core.h>

#include "compiler/lower/time_limits.h"

namespace pwc::backend {
namespace {

void report_varying(std::string_view setting, plan::JobId job, const Context& context) {
  context
      .cannot_express(context.program.origin(job).job,
                      fmt::format("a value of `{}` that changes with the date", setting))
      .help("choose among fixed values with `if`");
}

}  // namespace

const lower::Setting& fixed(const lower::Setting& setting, plan::JobId job,
                            const Context& context) {
  if (setting.varies) {
    report_varying(setting.name, job, context);
  }
  return setting;
}

const lower::Hooks& fixed_hooks(plan::JobId job, const Context& context) {
  const lower::Hooks& hooks = context.jobs[job].hooks;
  for (const std::string_view setting : hooks.varying_settings) {
    report_varying(setting, job, context);
  }
  return hooks;
}

std::int64_t fixed_time_limit(const std::vector<plan::JobId>& templates, const Context& context) {
  const std::optional<std::int64_t> limit = lower::time_limit_of(context.program.plan(), templates);
  if (!limit) {
    context
        .cannot_express(context.program.origin(templates.front()).job,
                        "a time limit that holds for only some runs of a job")
        .help("in [time_limits], write `*` for the part of the id that changes");
  }
  return limit.value_or(0);
}

}  // namespace pwc::backend
