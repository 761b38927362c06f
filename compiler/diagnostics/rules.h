// Any source language can have these findings.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule unreadable_file{"unreadable-file", Severity::Error,
                                      "A source file cannot be read."};

inline constexpr Rule outside_project{"outside-project", Severity::Error,
                                      "A path or a link leads out of the project."};

inline constexpr Rule encoding{"encoding", Severity::Error, "A source file is not UTF-8."};

inline constexpr Rule syntax{"syntax", Severity::Error, "A source file does not parse."};

inline constexpr Rule limit{"limit", Severity::Error,
                            "The input is past one of the compiler's limits."};

}  // namespace pwc::diagnostics::rules
