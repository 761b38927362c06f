#pragma once

#include <string>
#include <vector>

#include "compiler/cli/commands.h"

namespace pwc::cli {

// This runs the `pwc-run` that lies beside this program and waits for it. A request to stop is
// passed on to it, and a fault is thrown as a Failure.
Exit call_runtime(std::vector<std::string> arguments);

// `pwc-run` takes the place of this process, so that any signal to this id reaches it.
[[noreturn]] void become_runtime(std::vector<std::string> arguments);

}  // namespace pwc::cli
