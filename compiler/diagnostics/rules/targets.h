// Findings of the back ends.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule unsupported_by_target{
    "unsupported-by-target", Severity::Error,
    "The scheduler that `--target` names cannot express what a source says."};

}  // namespace pwc::diagnostics::rules
