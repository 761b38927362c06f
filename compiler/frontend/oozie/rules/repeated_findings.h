// Each job reports what it lacks, and each pass over a workflow the mistakes that it meets.

#pragma once

#include <vector>

#include "compiler/diagnostics/diagnostics.h"

namespace pwc::frontend::oozie {

// One finding is kept of those that ask for the same property, setting of the server or node: the
// first of the gravest. A mistake that is an error for some job is no warning besides.
void drop_repeated_findings(std::vector<diagnostics::Diagnostic>& findings);

}  // namespace pwc::frontend::oozie
