// The `wf:`, `fs:` and `hcat:` functions are answered here.

#pragma once

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "compiler/frontend/oozie/workflow/graph.h"

namespace pwc::frontend::oozie::workflow {

// An identity is what a running workflow knows about itself.
struct Identity {
  // Each start of the workflow has a new id.
  ir::Text id;

  // This names the run and the calls that lead to the workflow, such as `load@7/publish`. It is the
  // same in every rerun.
  ir::Text run;

  el::Value name;

  // The workflow's files are deployed here. For a relative app-path, this is their folder under the
  // project's root.
  ir::Text folder;

  // Paths that have no scheme are on this name node. It is empty when the job names none.
  ir::Text file_system;

  // The calls that name a node are checked against this, unless it is null.
  const Graph* graph = nullptr;
};

// The function's one argument is the name of a node.
bool asks_about_node(std::string_view function);

// A call that only a cluster or an Oozie server can answer throws Inexpressible.
el::Value call_workflow_function(const el::Call& call, const Identity& identity,
                                 ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::workflow
