// A variable without a value is as grave as the runs that it fails are likely.

#pragma once

#include <vector>

#include "compiler/frontend/oozie/workflow/step.h"

namespace pwc::frontend::oozie::workflow {

// This gives what the steps lack, with the effect that each has on the whole workflow. The steps
// are those that one job can reach, each before all that it leads to.
std::vector<MissingVariable> missing_in(const Graph& graph, const std::vector<Step>& steps,
                                        Budget& budget);

}  // namespace pwc::frontend::oozie::workflow
