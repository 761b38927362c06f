#include "compiler/frontend/oozie/submission/file_index.h"

#include <algorithm>

#include "compiler/frontend/oozie/submission/path_text.h"

namespace pwc::frontend::oozie {

FileIndex::FileIndex(const std::vector<std::filesystem::path>& files, std::string_view top)
    : files_(files.begin(), files.end()) {
  std::ranges::sort(files_);

  for (const std::string_view file : files_) {
    folders_.insert(parent_of(file));

    for (std::string_view folder = file; folder.size() > top.size();) {
      folder = parent_of(folder);
      by_tail_[file.substr(folder.size())].push_back(file);
    }
  }
}

std::size_t FileIndex::longest_tail(std::string_view path) const {
  std::size_t count = 0;

  for (std::string_view folder = path; !folder.empty(); ++count) {
    folder = parent_of(folder);
    if (!by_tail_.contains(path.substr(folder.size()))) {
      break;
    }
  }
  return count;
}

std::span<const std::string_view> FileIndex::files_with(std::string_view tail,
                                                        std::string_view folder) const {
  const auto found = by_tail_.find(tail);
  if (found == by_tail_.end()) {
    return {};
  }

  const std::vector<std::string_view>& files = found->second;
  const std::string start = std::string(folder) + "/";
  const auto first = std::ranges::lower_bound(files, std::string_view(start));
  const auto is_below = [&](std::string_view file) { return file.starts_with(start); };
  return {first, std::partition_point(first, files.end(), is_below)};
}

std::size_t shared_tail(std::string_view path, std::string_view file, std::string_view top) {
  // A file that `[sources]` has brought in from outside is known by its name alone.
  file = is_within(file, top) ? file.substr(top.size()) : tail_of(file, 1);
  std::size_t count = 0;

  for (; !path.empty() && !file.empty() && name_of(path) == name_of(file); ++count) {
    path = parent_of(path);
    file = parent_of(file);
  }
  return count;
}

}  // namespace pwc::frontend::oozie
