// The list of the files that `pwc build --target` wrote in a folder. It tells the next build what
// it may replace, and the search for sources what to pass over.

#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace pwc::project {

constexpr std::string_view manifest_name = ".pwc-generated";

// Paths from the folder.
using Manifest = std::set<std::string>;

// Whether a path can be listed: it fits on a line, and does not lead out of the folder.
bool is_manifest_path(const std::string& path);

// Empty for a folder that has none.
Manifest read_manifest(const std::filesystem::path& folder);

std::string format_manifest(const Manifest& manifest);

}  // namespace pwc::project
