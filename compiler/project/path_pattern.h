// pwc.toml names files and folders by patterns.

#pragma once

#include <filesystem>
#include <string>

namespace pwc::project {

// `./old/` becomes `/old`, which stands for `old` at the root alone.
std::string normal_path_pattern(const std::string& written);

// A pattern without a slash stands for a name at any depth, and any other for a path from the root.
bool matches_path(const std::string& pattern, const std::filesystem::path& path,
                  const std::filesystem::path& root);

// A pattern covers what it matches, and all that lies below that.
bool covers_path(const std::string& pattern, const std::filesystem::path& path,
                 const std::filesystem::path& root);

// A folder holds itself too. Both paths are absolute and normal.
bool holds(const std::filesystem::path& folder, const std::filesystem::path& path);

}  // namespace pwc::project
