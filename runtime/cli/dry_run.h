#pragma once

#include "runtime/cli/commands.h"

namespace pwc::run_cli {

// Prints the commands that `run` would start, in an order that it could start them in, supposing
// that all succeed and that all data comes. Changes nothing, and makes no store. Ends the process.
[[noreturn]] void dry_run(const Options& options, const scheduler::PlanVersion& version,
                          const scheduler::ChosenRuns& choice);

}  // namespace pwc::run_cli
