// Passes that know nothing of each other can report one mistake twice.

#pragma once

#include <vector>

#include "compiler/diagnostics/diagnostics.h"

namespace pwc::frontend::oozie {

// This makes such findings notes of the one that is kept. The order stays.
std::vector<diagnostics::Diagnostic> merge_related_findings(
    std::vector<diagnostics::Diagnostic> findings);

}  // namespace pwc::frontend::oozie
