#pragma once

#include <vector>

#include "compiler/diagnostics/catalogue.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::project {

// The findings that the project wants to see, in order: without those that a comment silences or
// whose rule is off, at the levels of `[lint]`, and with findings about the comments themselves.
std::vector<diagnostics::Diagnostic> wanted_findings(const diagnostics::Diagnostics& found,
                                                     diagnostics::Catalogue catalogue,
                                                     const Settings& settings,
                                                     const source::Files& files);

}  // namespace pwc::project
