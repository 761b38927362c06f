#pragma once

#include <filesystem>
#include <stdexcept>

#include "compiler/source/file_system.h"

namespace pwc::source {

// Git cannot be run, or finds no index that could be committed.
class GitError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// In the result, the work tree holds what is staged, and nothing else. Submodules, and all that is
// outside the work tree, are as on the disk. A file of `git add -N` is there, and empty. The index
// is the one that `git` uses in `folder`, so a hook must give the folder in which it was started. A
// failure is thrown as a GitError.
SharedFileSystem git_index(const std::filesystem::path& folder);

}  // namespace pwc::source
