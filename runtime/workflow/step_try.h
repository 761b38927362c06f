// This makes one try of a step that does work. The interpreter decides which step, and how often.

#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "runtime/support/properties.h"
#include "runtime/workflow/journal.h"
#include "runtime/workflow/step_operations.h"

namespace pwc::workflow {

// As in Oozie, an expression that cannot be evaluated fails the workflow, not just its step.
constexpr const char* expression_error = "EL_ERROR";

// An ending says how a workflow has ended.
struct Ending {
  bool has_succeeded = false;
  std::string reason;

  // A workflow is killed if it has failed at a kill node.
  bool is_killed = false;

  // The cause is the step whose failure led here, from within any sub-workflow.
  std::optional<store::StepRecord> cause;
};

// A try takes these from the workflow that its step is in.
struct EnclosingWorkflow {
  AttemptContext& context;
  Journal& journal;
  std::stop_token stop;

  // These two are as a Renderer takes them.
  el::RunFacts facts;
  const support::Properties& secrets;

  std::function<Ending(const plan::SubWorkflow&, Renderer&)> run_sub_workflow;
};

// The step is left succeeded or failed, for the caller to record. The result is the cause of a
// sub-workflow's failure. Stopped may be thrown.
std::optional<store::StepRecord> try_once(const plan::Activity& activity, store::StepRecord& step,
                                          const EnclosingWorkflow& enclosing);

void fail_step(store::StepRecord& step, std::string code, std::string message,
               StepWorkspace& workspace);

}  // namespace pwc::workflow
