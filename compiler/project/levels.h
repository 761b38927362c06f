#pragma once

#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/project/settings.h"

namespace pwc::project {

// Gives the findings the levels of `[lint]`, and drops those of rules that are off.
void apply_levels(std::vector<diagnostics::Diagnostic>& findings, const Settings& settings);

}  // namespace pwc::project
