#pragma once

namespace pwc::run_cli {

// The command that the command line names is run, and its exit status is returned.
int dispatch(int argc, char** argv);

}  // namespace pwc::run_cli
