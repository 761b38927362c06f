// Secrets in the files that have a setting a line: properties, INI, YAML, TOML and their like.

#pragma once

#include <string_view>

#include "compiler/secrets/files.h"

namespace pwc::secrets {

Finds find_in_setting_lines(const Names& names, Format format, std::string_view text);

// Whether each line is a setting, a section's heading or a comment.
bool has_only_setting_lines(std::string_view text);

// Together with the lines that a final backslash joins to it.
std::string_view take_line(std::string_view& text);

}  // namespace pwc::secrets
