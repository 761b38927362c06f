// The step with which a rerun begins. Being a step, it has a log and is done once: a later attempt
// does not take away what the workflow has written since.

#pragma once

#include "runtime/store/store.h"
#include "runtime/workflow/journal.h"
#include "runtime/workflow/outputs.h"

namespace pwc::workflow {

// For an operator who sets the run's state, within that transaction. It says what the run's next
// workflow is to take away, in place of any earlier request.
void request_cleanup(store::Store& store, const store::Record& run, Cleanup cleanup);

// The step, if it is still to be done. An attempt that begins a rerun records it here, so this
// comes before the workflow's own start is recorded.
std::optional<store::StepRecord> pending_cleanup(Host& host, Journal& journal);

// Leaves the step succeeded or failed, for the caller to record. Throws Stopped.
void clean_up(store::StepRecord& step, Host& host, const plan::RunFacts& facts);

}  // namespace pwc::workflow
