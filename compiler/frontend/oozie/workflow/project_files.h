// The files of the project that a plan carries for its actions, each read once.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "compiler/frontend/oozie/submission/session.h"

namespace pwc::frontend::oozie::workflow {

class ProjectFiles {
 public:
  explicit ProjectFiles(Session& session) : session_(session) {}

  // The file that a path of an application in `folder` names, if the project holds it.
  std::optional<std::filesystem::path> find(const ir::Text& path,
                                            const std::filesystem::path& folder);

  // Nothing for a file that is too large, or that holds keys. Those are fetched when a run needs
  // them.
  std::optional<plan::TextId> content_of(const std::filesystem::path& file);

  // The files directly in a folder, by name.
  std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) const;

 private:
  Session& session_;
  std::map<std::filesystem::path, std::optional<plan::TextId>> contents_;
};

}  // namespace pwc::frontend::oozie::workflow
