// Findings about the project as a whole.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule bad_setting{"bad-setting", Severity::Error,
                                  "`pwc.toml` has a key or a value that pwc does not know."};

}  // namespace pwc::diagnostics::rules
