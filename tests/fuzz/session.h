#pragma once

#include <string_view>

namespace pwc::fuzz {

// A language server that has been initialized gets each line of the input as a message, and then
// the input as it is. It sees a small project, and nothing of the disk.
void fuzz_session(std::string_view input);

}  // namespace pwc::fuzz
