#pragma once

namespace pwc::plan {

// An invocation's file of this name is a shell script that completes its working folder. It runs
// there before the program, with the host's own environment. Unlike a script that starts the
// program, it changes neither the program's variables nor the way in which that fails.
inline constexpr const char* preparation_script = "pwc-prepare.sh";

}  // namespace pwc::plan
