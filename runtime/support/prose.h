// These shape text for people to read.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pwc::support {

// Any bytes become text that a terminal shows and does not obey. Tabs and line ends stay, with CRLF
// as LF. ASCII's other controls, and bytes that are not UTF-8, become `\x1b` and the like. DEL and
// the C1 controls become `\u009b` and the like, so JSON keeps its meaning.
std::string printable(std::string_view bytes);

// The result reads "1 job" or "2 jobs".
std::string counted(std::int64_t count, std::string_view noun);

// Each line of the text comes after the margin, and a line's end follows the last.
std::string indented(std::string_view text, std::string_view margin);

// This takes the padding of empty columns off the end of a table's line, and adds the line's end.
std::string table_line(std::string line);

}  // namespace pwc::support
