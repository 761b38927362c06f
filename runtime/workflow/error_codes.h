// What `wf:errorCode`, `wf:errorMessage` and `wf:actionExternalStatus` give, which in Oozie depends
// on the action's type.

#pragma once

#include <string>
#include <string_view>

#include "runtime/el/calls.h"
#include "runtime/store/record.h"

namespace pwc::workflow {

// For a program that has exited with this status, which is not 0.
std::string exit_error_code(std::string_view type, int status);

el::RunFacts::Failure failure_of(std::string_view type, const store::StepRecord& step);

// Of an action that has finished.
std::string external_status_of(std::string_view type, const store::StepRecord& step);

}  // namespace pwc::workflow
