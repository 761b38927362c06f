#pragma once

#include <vector>

#include "compiler/frontend/oozie/workflow/action.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

// A stock server refuses a workflow with an action of a type that it lacks.
void check_action_type(const Node& node, const Context& context);

// The result is the usual name of the program that does an action's work, if a program does.
std::string_view client_of(std::string_view type);

// `steps` are those that one job can reach, the start first and each before all that it leads to.
// The start, and a decision that the job's properties settle, leave no node in the plan.
plan::Workflow lower(const Graph& graph, const std::vector<Step>& steps,
                     const ActionContext& application);

}  // namespace pwc::frontend::oozie::workflow
