// A front end can make these findings about a job, and so can a pass that has only the IR.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule uri_scheme{"uri-scheme", Severity::Warning,
                                 "Nothing can look for data under a URI's scheme."};

inline constexpr Rule no_name_node{"no-name-node", Severity::Warning,
                                   "A job that names no name node uses a path that has no scheme."};

inline constexpr Rule unsupported_by_target{
    "unsupported-by-target", Severity::Error,
    "The scheduler that `--target` names cannot express what a source says."};

}  // namespace pwc::diagnostics::rules
