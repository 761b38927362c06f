// A target must know some settings of a job before the job runs. Each of these functions reports
// one that changes from run to run.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/backend/common/context.h"

namespace pwc::backend {

const lower::Setting& fixed(const lower::Setting& setting, plan::JobId job, const Context& context);

const lower::Hooks& fixed_hooks(plan::JobId job, const Context& context);

// This gives the seconds that the runs of a job's templates may take, or 0 for no limit.
std::int64_t fixed_time_limit(const std::vector<plan::JobId>& templates, const Context& context);

}  // namespace pwc::backend
