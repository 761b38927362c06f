// What the compiler may read. `pwc check` runs on other people's changes, so neither a source nor a
// link among the sources may make it read anything else.

#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace pwc::source {

class Boundary {
 public:
  // Takes in a file, or a folder with all that is below it.
  void add(const std::filesystem::path& path);

  // Whether an absolute path leads to a place inside, with links followed. It need not exist.
  bool holds(const std::filesystem::path& path) const;

 private:
  std::filesystem::path resolve(const std::filesystem::path& path) const;

  std::set<std::string, std::less<>> places_;

  // Resolving a path takes a system call for each part, and most files share their folders.
  mutable std::map<std::string, std::filesystem::path> resolved_folders_;
};

}  // namespace pwc::source
