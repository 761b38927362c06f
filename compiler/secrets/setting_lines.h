// This search is for files that have a setting a line: properties, INI, YAML, TOML and their like.

#pragma once

#include <string_view>

#include "compiler/secrets/files.h"

namespace pwc::secrets {

Finds find_in_setting_lines(const Names& names, Format format, std::string_view text);

// A section's heading and a comment count as setting lines too.
bool has_only_setting_lines(std::string_view text);

// The line comes with those that a final backslash joins to it.
std::string_view take_line(std::string_view& text);

}  // namespace pwc::secrets
