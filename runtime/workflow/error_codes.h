// These are the results of `wf:errorCode`, `wf:errorMessage` and `wf:actionExternalStatus`, which
// in Oozie depend on the action's type.

#pragma once

#include <string>
#include <string_view>

#include "runtime/el/calls.h"
#include "runtime/store/record.h"

namespace pwc::workflow {

// The action's program has exited with `status`, which is not 0.
std::string exit_error_code(std::string_view type, int status);

el::RunFacts::Failure failure_of(std::string_view type, const store::StepRecord& step);

// The action must have finished.
std::string external_status_of(std::string_view type, const store::StepRecord& step);

}  // namespace pwc::workflow
