// The commands that change many runs or jobs list them in the same way.

#pragma once

#include <optional>
#include <span>
#include <string>

#include "runtime/cli/commands.h"

namespace pwc::run_cli {

// Each name has a line. A terminal gets only the first few of what has been done.
void print_names(std::span<const std::string> names, const Options& options);

// The records are as they were, and `state` is the one that they get. Without it, they are as they
// are now.
void print_changed_runs(std::span<const store::Record> runs, std::optional<store::State> state,
                        const Options& options);

}  // namespace pwc::run_cli
