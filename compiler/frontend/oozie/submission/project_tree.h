// The tree has Oozie's files in the whole project, whichever of them the PATHs choose.

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/application_kind.h"
#include "compiler/frontend/oozie/submission/file_index.h"

namespace pwc::frontend::oozie {

class ProjectTree {
 public:
  // Files are grouped by their kind. Files of datasets have none.
  using Files = std::map<const ApplicationKind*, std::vector<std::filesystem::path>>;

  ProjectTree(const std::vector<std::filesystem::path>& search_folders, const Files& files);

  // The top folder holds all of the project.
  std::string_view top() const { return top_; }

  bool has_folder(std::string_view folder) const;

  const FileIndex& files_of(const ApplicationKind* kind) const { return indexes_.at(kind); }

  // Of the files whose paths end most like this one, the nearest to `base` is chosen. The result is
  // empty if none has more in common with the path than the name that all of its kind have.
  std::string_view lookalike(std::string_view path, const ApplicationKind* kind,
                             std::string_view base) const;

 private:
  std::vector<std::string> search_folders_;
  std::string top_;
  std::map<const ApplicationKind*, FileIndex> indexes_;
};

}  // namespace pwc::frontend::oozie
