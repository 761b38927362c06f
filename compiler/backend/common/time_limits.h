#pragma once

#include <cstdint>
#include <vector>

#include "compiler/backend/common/context.h"

namespace pwc::backend {

// The seconds that `[time_limits]` gives the runs of a job's templates, or 0 for no limit. Reports
// a limit that holds for only some of them.
std::int64_t time_limit_of(const std::vector<plan::JobId>& templates, const Context& context);

}  // namespace pwc::backend
