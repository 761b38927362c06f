// Hadoop's patterns have `*`, `?`, `[a-z]`, `[^a]`, `{a,b}` and `\`. A dot is a letter like any
// other.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pwc::workflow {

// The result is the patterns without braces that this one stands for. If those are too many,
// std::invalid_argument is thrown.
std::vector<std::string> expand_braces(const std::string& pattern);

// The matches are what exists under `folder`, which is no pattern. A wildcard never matches `.` or
// `..`.
std::vector<std::filesystem::path> match_files(const std::filesystem::path& folder,
                                               const std::filesystem::path& pattern);

}  // namespace pwc::workflow
