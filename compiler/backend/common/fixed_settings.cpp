#include "compiler/backend/common/fixed_settings.h"

#include <fmt/core.h>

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

const lower::RunSettings& fixed_run_settings(plan::JobId job, const Context& context) {
  const lower::RunSettings& settings = context.jobs[job].run_settings;
  for (const lower::VaryingSetting& setting : settings.varying) {
    context
        .cannot_express(context.program.origin(job).job,
                        fmt::format("{} that holds for only some runs of a job", setting.noun))
        .help(fmt::format("in [{}], write `*` for the part of the id that changes", setting.table));
  }
  return settings;
}

}  // namespace pwc::backend
