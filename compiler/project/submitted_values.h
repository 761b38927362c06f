// Some values are in no source, since they are given when a job is submitted.

#pragma once

#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/project/settings.h"

namespace pwc::project {

// The result names the properties whose values the finding asks the user for.
std::vector<std::string> properties_asked_by(const diagnostics::Diagnostic& finding);

// This tells whether the finding asks only for values that `given_at_submission` lists.
bool is_answered_at_submission(const diagnostics::Diagnostic& finding, const Settings& settings);

}  // namespace pwc::project
