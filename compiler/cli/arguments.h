#pragma once

namespace pwc::cli {

// This reads the command line, runs the command that it names, and gives the exit status.
int dispatch(int argc, char** argv);

}  // namespace pwc::cli
