#pragma once

#include <span>

#include "runtime/cli/commands.h"
#include "runtime/scheduler/catalog.h"

namespace pwc::run_cli {

// Prints the commands that `run` would start, in an order that it could start them in, supposing
// that all succeed and that all data comes. Changes nothing, and makes no store. Ends the process.
[[noreturn]] void dry_run(const Options& options, scheduler::Catalog& catalog,
                          std::span<const plan::Run> runs, plan::Day first_date);

}  // namespace pwc::run_cli
