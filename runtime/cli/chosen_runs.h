#pragma once

#include <vector>

#include "runtime/cli/commands.h"

namespace pwc::run_cli {

// The plan's runs on these dates that `--filter` lets through. Says so if there are none.
std::vector<plan::Run> choose_runs(const Options& options, const plan::Plan& plan,
                                   plan::DateRange dates);

}  // namespace pwc::run_cli
