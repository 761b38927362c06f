// Oozie's own sources are written out again: in schema order, with their datasets and controls
// spelt out, and with the workflows and files that they name beside them.

#pragma once

#include <string>

#include "compiler/backend/oozie/deployment.h"
#include "compiler/backend/oozie/inputs.h"

namespace pwc::backend::oozie {

void add_coordinator(plan::JobId id, const std::string& identifier, const Context& context,
                     Inputs& inputs, Deployment& deployment);

// Workflow jobs are those with no schedule. Each has a `job.properties` if its source has.
void add_workflow_jobs(const Context& context, const support::Store<plan::JobId, JobNames>& jobs,
                       Deployment& deployment);

}  // namespace pwc::backend::oozie
