// These rules cover passwords and keys, in any source language.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule secret_left_out{
    .name = "secret-left-out",
    .severity = Severity::Note,
    .summary =
        "A password or key is left out of the plan, for pwc-run to take from its environment.",
    .shows_source_line = false};

inline constexpr Rule secret_clash{"secret-clash", Severity::Error,
                                   "Two different secrets would come from one variable."};

inline constexpr Rule secret_in_plan{
    "secret-in-plan", Severity::Warning,
    "A script, query or program spells out a password, and pwc does not rewrite those."};

}  // namespace pwc::diagnostics::rules
