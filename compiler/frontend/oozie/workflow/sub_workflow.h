// These functions work out what a sub-workflow is given by its caller.

#pragma once

#include <cstddef>
#include <vector>

#include "compiler/frontend/oozie/workflow/step.h"

namespace pwc::frontend::oozie::workflow {

// The caller is the workflow that has the `<sub-workflow>` action.
struct Caller {
  const Configuration& configuration;
  const Identity& identity;

  // All of the job's workflows are in the run that has this id.
  const ir::Text& run_id;

  // The depth is 0 for the job's own workflow.
  std::size_t depth = 0;
};

// A sub-workflow stays on its caller's name node, unless the call names another.
ir::Text name_node_for(const Step& call, const Caller& caller);

// The app-path is not set here. `callee` is null for a workflow that the project lacks.
Configuration properties_for(const Step& call, const Caller& caller, const xml::Element* callee);

// What only the caller knows is rendered by it, and the sub-workflow gets it by name.
std::vector<plan::Property> take_arguments(Configuration& child, ir::Text& name_node,
                                           ir::Program& program);

// Every text and attribute at or below the element is searched for the words.
bool mentions(const xml::Element& element, std::string_view words);

}  // namespace pwc::frontend::oozie::workflow
