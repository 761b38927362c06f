// These checks of an action do not depend on how its type is lowered.

#pragma once

#include "compiler/frontend/oozie/workflow/action.h"

namespace pwc::frontend::oozie::workflow {

// Oozie splits a command line once all of it is known, and a plan before.
void check_unsplit_values(const Action& action);

// Oozie reads more files like `config-default.xml` if the job lists them.
void check_default_files(const Action& action);

// This check applies to a `<sub-workflow>`.
void check_class_path_inheritance(const Action& action);

}  // namespace pwc::frontend::oozie::workflow
