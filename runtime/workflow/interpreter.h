#pragma once

#include "runtime/scheduler/services.h"
#include "runtime/workflow/attempt_context.h"

namespace pwc::workflow {

// Runs an action's workflow from its start, passing over the steps that are recorded as finished.
// It blocks, and takes a thread for each path of a fork. When it returns, no step is running.
scheduler::Outcome interpret(AttemptContext& context);

}  // namespace pwc::workflow
