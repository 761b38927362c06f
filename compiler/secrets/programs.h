// The programs of `pwc.toml` travel in the plan as they are written.

#pragma once

#include "compiler/project/settings.h"
#include "compiler/secrets/collector.h"

namespace pwc::secrets {

void point_out_in_programs(const project::Settings& settings, Collector& collector);

}  // namespace pwc::secrets
