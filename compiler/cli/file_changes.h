// `pwc` writes users' own files through this, so that no failure leaves half of one.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pwc::cli {

struct FileChange {
  // The path does not end in a link.
  std::filesystem::path path;

  // A new file has no bytes before.
  std::optional<std::string> before;

  std::string after;
};

// Each file keeps its owner and mode. If one cannot be written, or is no longer as it was before,
// none is changed and a Failure is thrown.
void make_changes(const std::vector<FileChange>& changes);

// The path is relative to the current folder, and fit for a terminal.
std::string shown_path(const std::filesystem::path& path);

}  // namespace pwc::cli
