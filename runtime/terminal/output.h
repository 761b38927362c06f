// Data goes to standard output, and messages to standard error.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pwc::terminal {

// A Failure is thrown if any data could not be written.
void flush_data();

// Any bytes become text that a terminal shows and does not obey. Tabs and line ends stay, with CRLF
// as LF. ASCII's other controls, and bytes that are not UTF-8, become `\x1b` and the like. DEL and
// the C1 controls become `\u009b` and the like, so JSON keeps its meaning.
std::string printable(std::string_view bytes);

// The result reads "1 job" or "2 jobs".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace pwc::terminal
