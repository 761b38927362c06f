// Data goes to standard output, and messages to standard error.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pwc::console {

// Throws Failure if any data could not be written.
void flush_data();

// "1 job", "2 jobs".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace pwc::console
