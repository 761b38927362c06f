#pragma once

namespace pwc::run_cli {

// Reads the command line, runs the command that it names, and gives the exit status.
int dispatch(int argc, char** argv);

}  // namespace pwc::run_cli
