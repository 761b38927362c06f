#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pwc::workflow {

using Properties = std::map<std::string, std::string>;

// Java's format, in UTF-8. Any text is valid: an escape that Java would refuse is read as letters.
Properties parse_properties(std::string_view text);

// Reads back as it was.
std::string format_properties(const Properties& properties);

}  // namespace pwc::workflow
