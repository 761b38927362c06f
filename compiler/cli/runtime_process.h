#pragma once

#include <string>
#include <vector>

#include "compiler/cli/commands.h"

namespace pwc::cli {

// Runs the `pwc-run` that lies beside this program and waits for it. A request to stop is passed
// on to it. Throws Failure.
Exit call_runtime(std::vector<std::string> arguments);

// The same in place of this process, so that a signal to this id reaches it, whichever it is.
[[noreturn]] void become_runtime(std::vector<std::string> arguments);

}  // namespace pwc::cli
