#pragma once

#include <string>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::workflow {

// The lines show what an action would do: comments for its steps, and their commands. What is only
// known at run time stands as its expression, and every way that it could lead is shown. `mounts`
// come on top of the plan's.
std::vector<std::string> dry_run_lines(const plan::Plan& plan, const plan::Run& run,
                                       const std::vector<plan::Mount>& mounts);

}  // namespace pwc::workflow
