// Findings of the back ends.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule unsupported_by_target{
    "unsupported-by-target", Severity::Error,
    "The scheduler that `--target` names cannot express what a source says."};

inline constexpr Rule catches_up_from_start{
    "catches-up-from-start", Severity::Warning,
    "Airflow would run every action since a coordinator's start, however long ago."};

}  // namespace pwc::diagnostics::rules
