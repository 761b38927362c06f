// These functions take absolute and normal paths as plain text, whether deployed or local. No path
// ends with a slash, so the root is empty.

#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string_view>

namespace pwc::frontend::oozie {

inline std::string_view text_of_folder(const std::filesystem::path& folder) {
  return folder.has_relative_path() ? std::string_view(folder.native()) : "";
}

inline std::string_view parent_of(std::string_view path) {
  return path.substr(0, path.rfind('/'));
}

inline std::string_view name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

inline std::size_t depth_of(std::string_view path) {
  return std::ranges::count(path, '/');
}

// A folder counts as within itself.
inline bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

// The result is the innermost folder that both are within.
inline std::string_view common_folder(std::string_view path, std::string_view folder) {
  while (!is_within(path, folder)) {
    folder = parent_of(folder);
  }
  return folder;
}

// The last `count` names are cut off.
inline std::string_view without_tail(std::string_view path, std::size_t count) {
  for (; count > 0; --count) {
    path = parent_of(path);
  }
  return path;
}

// The tail is the last `count` names, each after its slash.
inline std::string_view tail_of(std::string_view path, std::size_t count) {
  return path.substr(without_tail(path, count).size());
}

}  // namespace pwc::frontend::oozie
