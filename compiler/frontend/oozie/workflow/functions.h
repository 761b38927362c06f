// The `wf:`, `fs:` and `hcat:` functions.

#pragma once

#include "compiler/frontend/oozie/submission/application_reader.h"

namespace pwc::frontend::oozie::workflow {

// What a running workflow knows about itself.
struct Identity {
  // Each start of the workflow has a new one.
  ir::Text id;

  // The run and the calls that lead to the workflow, such as `load@7/publish`, in every rerun
  // alike.
  ir::Text run;

  el::Value name;

  // Where its files are deployed. For a relative app-path, their folder under the project's root.
  ir::Text folder;

  // The name node of the paths that have no scheme. Empty when the job names none.
  ir::Text file_system;
};

// Throws Inexpressible for one that only a cluster or an Oozie server can answer.
el::Value call_workflow_function(const el::Call& call, const Identity& identity,
                                 ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::workflow
