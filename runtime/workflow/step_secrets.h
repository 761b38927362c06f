// The store keeps a step's record without the attempt's secrets.

#pragma once

#include "runtime/process/redactor.h"
#include "runtime/store/record.h"

namespace pwc::workflow {

store::StepRecord with_placeholders(store::StepRecord step, const process::Redactor& redactor);

// A later attempt needs the step's data exactly as it was, so the secrets go back into that. One
// that the host does not have throws el::CallError.
void restore_secrets(store::StepRecord& step, process::Redactor& redactor);

}  // namespace pwc::workflow
