#pragma once

#include "runtime/cli/commands.h"

namespace pwc::run_cli {

// Reads the command line and runs the command that it names.
Exit dispatch(int argc, char** argv);

}  // namespace pwc::run_cli
