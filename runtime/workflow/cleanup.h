// A rerun begins with the cleanup. Being a step, it has a log and is done once: a later attempt
// does not take away what the workflow has written since.

#pragma once

#include "runtime/store/store.h"
#include "runtime/workflow/journal.h"
#include "runtime/workflow/outputs.h"

namespace pwc::workflow {

// These two are for an operator who sets the run's state, within that transaction. The first says
// what the run's next workflow is to take away, in place of any earlier request.
void request_cleanup(store::Store& store, const store::Record& run, Cleanup cleanup);

// The second leaves no more of an earlier request than the removal of the flags.
void reset_cleanup(store::Store& store, const store::Record& run);

// The result is the step, if it is still to be done. A workflow that follows an earlier one has it
// unasked. It is then recorded here, so this comes before the workflow's own start is recorded.
std::optional<store::StepRecord> pending_cleanup(AttemptContext& context, Journal& journal);

// The step is left succeeded or failed, for the caller to record. Stopped may be thrown.
void clean_up(store::StepRecord& step, AttemptContext& context, const el::RunFacts& facts);

}  // namespace pwc::workflow
