#pragma once

#include <span>
#include <vector>

#include "compiler/diagnostics/catalogue.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::project {

// The findings come in order, at the levels of `[lint]`. Those that a comment silences or whose
// rule is off are dropped, and findings about the comments themselves are added. The unchecked
// rules have not been looked for in full, so a comment for one of them does not count as unused.
std::vector<diagnostics::Diagnostic> wanted_findings(
    const diagnostics::Diagnostics& found, diagnostics::Catalogue catalogue,
    std::span<const diagnostics::Rule* const> unchecked, const Settings& settings,
    const source::Files& files);

}  // namespace pwc::project
