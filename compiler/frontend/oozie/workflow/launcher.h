#pragma once

#include "compiler/frontend/oozie/submission/document_loader.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

// A call of the launcher stands for a workflow that is remote, or that the project hands over. It
// gets the app-path and the properties of the configuration.
plan::Workflow launched_workflow(const Configuration& configuration, DocumentLoader& loader);

}  // namespace pwc::frontend::oozie::workflow
