// A step's record as the store keeps it, which is without the attempt's secrets.

#pragma once

#include "runtime/process/redactor.h"
#include "runtime/store/record.h"

namespace pwc::workflow {

store::StepRecord with_placeholders(store::StepRecord step, const process::Redactor& redactor);

// A later attempt needs the step's data exactly as it was, so the secrets go back into that. Throws
// el::CallError for one that the host does not have.
void restore_secrets(store::StepRecord& step, process::Redactor& redactor);

}  // namespace pwc::workflow
