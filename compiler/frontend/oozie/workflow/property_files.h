// The files of the project that give an action properties are read here, and their expressions
// evaluated.

#pragma once

#include <optional>

#include "compiler/frontend/oozie/workflow/action_configuration.h"

namespace pwc::frontend::oozie::workflow {

// The result is empty if the project lacks the file.
std::optional<Properties> read_job_xml(const ir::Text& path, const Action& action);

// Oozie copies these into every action's `<configuration>`. A property of the job does not replace
// one there, as it does among the workflow's variables.
Properties read_config_default(const Action& action);

}  // namespace pwc::frontend::oozie::workflow
