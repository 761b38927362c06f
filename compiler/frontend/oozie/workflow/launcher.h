#pragma once

#include "compiler/frontend/oozie/submission/document_loader.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

// What stands for a workflow that is remote, or that the project hands over: a call of the
// launcher, with the app-path and the properties of the configuration.
plan::Workflow launched_workflow(const Configuration& configuration, DocumentLoader& loader);

}  // namespace pwc::frontend::oozie::workflow
