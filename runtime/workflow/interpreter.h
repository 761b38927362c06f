#pragma once

#include "runtime/scheduler/services.h"
#include "runtime/workflow/attempt_context.h"

namespace pwc::workflow {

// An action's workflow is run from its start, passing over the steps that are recorded as finished.
// The call blocks, and takes a thread for each path of a fork. When it returns, no step is running.
scheduler::Outcome interpret(AttemptContext& context);

}  // namespace pwc::workflow
