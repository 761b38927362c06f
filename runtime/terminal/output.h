// Data goes to standard output, and messages to standard error.

#pragma once

#include <string_view>

namespace pwc::terminal {

// A Failure is thrown if any data could not be written.
void flush_data();

// The line's end is added. A message that cannot be written is dropped, and the jobs go on.
void print_message(std::string_view line);

}  // namespace pwc::terminal
