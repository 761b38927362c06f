#pragma once

#include <filesystem>
#include <stdexcept>
#include <vector>

#include "compiler/source/file_system.h"

namespace pwc::source {

// Git cannot be run, or finds no index that could be committed.
class GitError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// In the result, the work tree of the paths holds what a commit would, and nothing else. What is
// outside it is as on the disk, and so is a submodule that does not have its staged commit. In a
// hook, the index is the one that git has named. A GitError is thrown for a failure, and for a path
// that is not staged.
SharedFileSystem git_index(const std::vector<std::filesystem::path>& paths);

}  // namespace pwc::source
