#pragma once

#include "runtime/operations/context.h"
#include "runtime/operations/observer.h"
#include "runtime/operations/running.h"
#include "runtime/operations/selection.h"

namespace pwc::operations {

// The audit log has this as the request.
std::string describe_registration(const Selection& selection,
                                  const scheduler::RegistrationOptions& options);

// This enters the selected runs in the store, which it makes if there is none, and runs nothing.
scheduler::Registration register_runs(const Context& context, const Selection& selection,
                                      const scheduler::RegistrationOptions& options);

struct RunRequest {
  Selection selection;
  RunSettings settings;

  // These are as for a scheduler::Policy.
  bool waits = true;
  bool applies_hooks = true;
  bool is_isolated = false;
};

// This registers the selected runs and runs them, going on from where the last `run` stopped.
RunResult run(const Context& context, const RunRequest& request, Observer& observer);

}  // namespace pwc::operations
