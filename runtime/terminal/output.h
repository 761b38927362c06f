// Data goes to standard output, and messages to standard error.

#pragma once

namespace pwc::terminal {

// A Failure is thrown if any data could not be written.
void flush_data();

}  // namespace pwc::terminal
