// The files of the project that a plan carries for its actions, each read once.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/submission/submission.h"

namespace pwc::frontend::oozie::workflow {

class ProjectFiles {
 public:
  explicit ProjectFiles(DocumentLoader& loader) : loader_(loader) {}

  // The file that a path of an application in `folder` names, if the project holds it.
  std::optional<std::filesystem::path> find(const ir::Text& path,
                                            const std::filesystem::path& folder,
                                            const Configuration& configuration);

  // Nothing for a file that is too large, or that holds keys or a secret that cannot be replaced.
  // Those are fetched when a run needs them. In a file of settings, each secret gives way to a
  // variable of the job.
  std::optional<plan::TextId> content_of(const std::filesystem::path& file, Submission& submission);

  // The files directly in a folder, by name.
  std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) const;

 private:
  std::optional<ir::Text> text_of(const std::filesystem::path& file, const std::string& bytes,
                                  Submission& submission);

  DocumentLoader& loader_;
  std::map<std::pair<std::filesystem::path, const Submission*>, std::optional<plan::TextId>>
      contents_;
};

}  // namespace pwc::frontend::oozie::workflow
