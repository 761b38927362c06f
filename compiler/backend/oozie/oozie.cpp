#include "compiler/backend/oozie/oozie.h"

#include <utility>

#include "compiler/backend/oozie/batch_job.h"
#include "compiler/backend/oozie/bundle.h"
#include "compiler/backend/oozie/copied_job.h"
#include "compiler/backend/oozie/readme.h"
#include "compiler/backend/oozie/unsupported_settings.h"

namespace pwc::backend::oozie {
namespace {

// PBC jobs go to the server that the coordinators are written for.
ServerClock clock_of(const ir::OozieSources& sources) {
  return sources.coordinators.empty() ? ServerClock()
                                      : ServerClock{sources.coordinators.begin()->second.clock};
}

}  // namespace

GeneratedFiles generate(const Context& context) {
  const plan::Plan& plan = context.program.plan();
  const ir::OozieSources& sources = context.program.oozie_sources();
  const support::Store<plan::JobId, JobNames> names = name_jobs(plan);

  report_unsupported_settings(context);

  Deployment deployment{.lints = sources.lints};
  deployment.batch_dates = batch_dates(context);

  // The output's own properties say where it is deployed.
  deployment.lints.insert("inferred-sources");
  Inputs inputs(context, names);
  BatchJobs batch_jobs(context, inputs, clock_of(sources), deployment);

  for (std::size_t number = 0; number < plan.jobs.size(); ++number) {
    const auto job = static_cast<plan::JobId>(number);

    if (std::holds_alternative<plan::Batch>(plan.jobs[job].work)) {
      batch_jobs.add(job, names[job]);
    } else if (plan.has_schedule(plan.jobs[job])) {
      add_coordinator(job, names[job].identifier, context, inputs, deployment);
    }
  }

  add_bundles(context, deployment);
  add_workflow_jobs(context, names, deployment);
  add_readme(context, deployment);
  return std::move(deployment.files);
}

}  // namespace pwc::backend::oozie
