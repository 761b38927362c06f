#pragma once

#include <string>
#include <vector>

#include "compiler/cli/commands.h"

namespace pwc::cli {

// Runs the `pwc-run` that lies beside this program and waits for it. A request to stop is passed
// on to it. Throws Failure.
Exit call_runtime(std::vector<std::string> arguments);

}  // namespace pwc::cli
