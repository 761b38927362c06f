// Findings on where Oozie's files are deployed.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule ambiguous_path{
    "ambiguous-path", Severity::Error,
    "A deployed path fits several files of the project, or several paths fit one file."};

inline constexpr Rule inferred_sources{"inferred-sources", Severity::Note,
                                       "Where a folder is deployed is inferred from the paths that "
                                       "its jobs give for their own files."};

}  // namespace pwc::diagnostics::rules
