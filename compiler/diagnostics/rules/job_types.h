// Findings about the jobs of declared PBC job types.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule unrunnable_job{"unrunnable-job", Severity::Error,
                                     "A PBC job has settings that its type cannot run.",
                                     Kind::Lint};

}  // namespace pwc::diagnostics::rules
