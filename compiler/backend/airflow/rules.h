// These are the findings that only the Airflow back end makes.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule catches_up_from_start{
    "catches-up-from-start", Severity::Warning,
    "Airflow would run every action since a coordinator's start, however long ago."};

}  // namespace pwc::diagnostics::rules
