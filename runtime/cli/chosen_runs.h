#pragma once

#include "runtime/cli/commands.h"

namespace pwc::run_cli {

// The plan's runs on DATES that `--filter` lets through. Says so if there are none.
scheduler::ChosenRuns choose_runs(const Options& options, const plan::Plan& plan);

}  // namespace pwc::run_cli
