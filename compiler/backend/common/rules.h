// These are the findings that several back ends make.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule weaker_in_target{"weaker-in-target", Severity::Warning,
                                       "The scheduler that `--target` names keeps only a part of "
                                       "an SLA, of the alerts or of the jobs."};

}  // namespace pwc::diagnostics::rules
