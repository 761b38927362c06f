// The programs of `pwc.toml` travel in the plan as they are written.

#pragma once

#include "compiler/project/settings.h"
#include "compiler/secrets/ledger.h"

namespace pwc::secrets {

void point_out_in_programs(const project::Settings& settings, Ledger& ledger);

}  // namespace pwc::secrets
