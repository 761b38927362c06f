#include "compiler/frontend/oozie/submission/project_tree.h"

#include <algorithm>

#include "compiler/frontend/oozie/submission/path_text.h"

namespace pwc::frontend::oozie {

ProjectTree::ProjectTree(const std::vector<std::filesystem::path>& search_folders,
                         const Files& files)
    : top_(text_of_folder(search_folders.front())) {
  for (const std::filesystem::path& folder : search_folders) {
    search_folders_.emplace_back(text_of_folder(folder));
    top_.resize(common_folder(search_folders_.back(), top_).size());
  }
  std::ranges::sort(search_folders_);

  for (const auto& [kind, list] : files) {
    indexes_.try_emplace(kind, list, top_);
  }
}

bool ProjectTree::has_folder(std::string_view folder) const {
  for (; !std::ranges::binary_search(search_folders_, folder); folder = parent_of(folder)) {
    if (folder.empty()) {
      return false;
    }
  }
  return true;
}

std::string_view ProjectTree::lookalike(std::string_view path, const ApplicationKind* kind,
                                        std::string_view base) const {
  const FileIndex& index = files_of(kind);
  const std::size_t length = index.longest_tail(path);
  const std::string_view usual_name = kind != nullptr ? kind->default_name : "datasets.xml";
  if (length == 0 || (length == 1 && name_of(path) == usual_name)) {
    return {};
  }

  const std::string_view tail = tail_of(path, length);
  while (index.files_with(tail, base).empty()) {
    base = parent_of(base);
  }
  return index.files_with(tail, base).front();
}

}  // namespace pwc::frontend::oozie
