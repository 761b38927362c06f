// A target must know some settings of a job before the job runs. Each of these functions reports
// one that changes from run to run.

#pragma once

#include "compiler/backend/common/context.h"

namespace pwc::backend {

const lower::Setting& fixed(const lower::Setting& setting, plan::JobId job, const Context& context);

const lower::Hooks& fixed_hooks(plan::JobId job, const Context& context);

const lower::RunSettings& fixed_run_settings(plan::JobId job, const Context& context);

}  // namespace pwc::backend
