#include "compiler/cli/named_workflows.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/cli/output.h"
#include "runtime/plan/direct_start.h"

namespace pwc::cli {

plan::Plan with_named_workflows(const driver::Compilation& compilation, time::DateRange dates) {
  const ir::Program& program = *compilation.program;
  plan::Plan plan = program.plan();

  const auto is_named = [&](plan::JobId job) {
    const std::string& file = compilation.files[program.origin(job).job.file].path.native();
    const std::vector<project::Input>& inputs = compilation.project.inputs.files;

    const auto input = std::ranges::lower_bound(
        inputs, file, {}, [](const project::Input& one) { return one.path.native(); });
    return input != inputs.end() && input->path.native() == file && input->is_named;
  };

  for (std::size_t index = 0; index < plan.jobs.size() && dates.size() > 0; ++index) {
    const auto job = static_cast<plan::JobId>(index);
    if (!plan.has_schedule(plan.jobs[job]) && is_named(job)) {
      plan.jobs[job].schedule = plan.schedules.add(plan::once_on(dates.first, plan.zone));
    }
  }
  return plan;
}

void explain_lack_of_schedules(const plan::Plan& plan) {
  const auto has_schedule = [&](const plan::Job& job) { return plan.has_schedule(job); };
  if (plan.jobs.size() == 0 || std::ranges::any_of(plan.jobs, has_schedule)) {
    return;
  }

  const plan::Job& first = *plan.jobs.begin();
  write_message(
      fmt::format("pwc: no job has a schedule\n"
                  "help: to run `{}`, give its `{}` itself as a PATH\n",
                  plan.expressions.strings[first.name],
                  std::filesystem::path(plan.expressions.strings[first.file]).filename().string()));
}

}  // namespace pwc::cli
