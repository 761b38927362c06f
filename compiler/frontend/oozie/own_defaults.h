// An export gives the project's defaults to a job as plain properties, and under Oozie those would
// override the defaults of the job's own workflows. So each caller passes these on by name.

#pragma once

#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/ir/oozie_sources.h"

namespace pwc::frontend::oozie {

// `configuration` is the one that the copy's properties were made from.
void keep_own_defaults(const Configuration& configuration, ir::OozieCoordinator& copy);
void keep_own_defaults(const Configuration& configuration, ir::OozieWorkflowJob& copy);

}  // namespace pwc::frontend::oozie
