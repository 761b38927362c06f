// What a sub-workflow is given by its caller.

#pragma once

#include <cstddef>
#include <vector>

#include "compiler/frontend/oozie/workflow/step.h"

namespace pwc::frontend::oozie::workflow {

// The workflow that has the `<sub-workflow>` action.
struct Caller {
  const Configuration& configuration;
  const Identity& identity;

  // Of the run that all of the job's workflows are in.
  const ir::Text& run_id;

  // 0 for the job's own.
  std::size_t depth = 0;
};

// It stays on its caller's name node, unless the call names another.
ir::Text name_node_for(const Step& call, const Caller& caller);

// All but its app-path. `callee` is null for one that the project lacks.
Configuration properties_for(const Step& call, const Caller& caller, const xml::Element* callee);

// What only the caller knows is rendered by it, and the sub-workflow gets it by name.
std::vector<plan::Property> take_arguments(Configuration& child, ir::Text& name_node,
                                           ir::Program& program);

// Whether any text or attribute at or below the element holds these words.
bool mentions(const xml::Element& element, std::string_view words);

}  // namespace pwc::frontend::oozie::workflow
