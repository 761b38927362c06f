// The index finds files by how their paths end.

#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace pwc::frontend::oozie {

// A tail is the last names of a path. The name of `top` and those above it are in none, since they
// only tell where the sources are checked out.
class FileIndex {
 public:
  FileIndex(const std::vector<std::filesystem::path>& files, std::string_view top);

  FileIndex(const FileIndex&) = delete;
  FileIndex& operator=(const FileIndex&) = delete;

  std::size_t size() const { return files_.size(); }

  // Only a file that lies right in the folder counts.
  bool has_file_in(std::string_view folder) const { return folders_.contains(folder); }

  // The result is the most names that any file has in common with the end of the path.
  std::size_t longest_tail(std::string_view path) const;

  // The files below the folder that end with the tail come in order.
  std::span<const std::string_view> files_with(std::string_view tail,
                                               std::string_view folder) const;

 private:
  std::vector<std::string> files_;
  std::unordered_set<std::string_view> folders_;
  std::unordered_map<std::string_view, std::vector<std::string_view>> by_tail_;
};

// This counts the names that a path and a file below `top` have in common at their ends.
std::size_t shared_tail(std::string_view path, std::string_view file, std::string_view top);

}  // namespace pwc::frontend::oozie
