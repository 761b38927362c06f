// Secrets are taken out of a step as soon as it is evaluated, so that nothing that is made of its
// parts can hold one.

#pragma once

#include "compiler/frontend/oozie/workflow/step.h"

namespace pwc::frontend::oozie::workflow {

void leave_out_secrets(Step& step, Submission& submission);

}  // namespace pwc::frontend::oozie::workflow
