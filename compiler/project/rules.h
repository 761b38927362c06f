// These findings are about the project as a whole.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule bad_setting{"bad-setting", Severity::Error,
                                  "`pwc.toml` has a key or a value that pwc does not know."};

// A file that was named by mistake may hold secrets, so its lines are not shown.
inline constexpr Rule bad_baseline{"bad-baseline", Severity::Error,
                                   "The baseline of known findings is missing or damaged.",
                                   Kind::Refusal, /*shows_source_line=*/false};

inline constexpr Rule bad_ignore{"bad-ignore", Severity::Warning,
                                 "A `pwc: ignore` comment names no rule that can be ignored."};

inline constexpr Rule unused_ignore{"unused-ignore", Severity::Note,
                                    "A `pwc: ignore` comment silences nothing."};

}  // namespace pwc::diagnostics::rules
