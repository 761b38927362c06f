#pragma once

#include <cstdint>

#include "runtime/cli/commands.h"
#include "runtime/operations/status.h"

namespace pwc::run_cli {

// The overview has a summary. It takes 40 lines at most, however many runs there are.
void print_summary(const operations::Overview& overview, const Options& options);

// This says which jobs are paused, and by whom, for so many of the latest pauses.
void print_pauses(const operations::Pauses& pauses, std::size_t max_shown = SIZE_MAX);

}  // namespace pwc::run_cli
