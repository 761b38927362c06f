#pragma once

#include "compiler/cli/commands.h"

namespace pwc::cli {

// Reads the command line, and runs the command that it names.
Exit dispatch(int argc, char** argv);

}  // namespace pwc::cli
