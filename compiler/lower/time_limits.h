#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::lower {

// This gives the seconds that `[time_limits]` allows every run of these templates, or 0 for no
// limit. It gives nothing when their runs differ in that.
std::optional<std::int64_t> time_limit_of(const plan::Plan& plan,
                                          const std::vector<plan::JobId>& templates);

}  // namespace pwc::lower
