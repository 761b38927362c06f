// Findings on where Oozie's files are deployed.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule ambiguous_path{
    "ambiguous-path", Severity::Error,
    "The names in a deployed path do not settle which file of the project it means."};

inline constexpr Rule inferred_sources{"inferred-sources", Severity::Note,
                                       "Where a folder is deployed is inferred from the paths that "
                                       "its jobs give for their own files."};

}  // namespace pwc::diagnostics::rules
