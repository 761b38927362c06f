// Finds the file of the project that is deployed at a path of the cluster.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/oozie/submission/budget.h"
#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/frontend/oozie/submission/deployment/claims.h"
#include "compiler/ir/text.h"
#include "compiler/project/inputs.h"
#include "compiler/project/settings.h"

namespace pwc::frontend::oozie {

struct Reference {
  std::string path;

  // The file that a folder stands for. Empty when the path must name a file.
  std::string_view default_name;

  // The folder of the file that holds the path.
  std::filesystem::path base;

  // Where a path without a scheme is. When that is not known, it may be on any file system.
  std::string name_node;

  // The file that the path names, if it is not relative.
  DeployedPath deployed_file() const;
};

// The path as a job with these properties means it.
Reference reference_to(std::string_view path, std::string_view default_name,
                       const std::filesystem::path& base, const Configuration& configuration);

class Locator {
 public:
  Locator(const project::Settings& settings, const project::Inputs& inputs,
          const source::FileSystem& file_system, const ProjectTree::Files& files, Budget& budget);

  // Says that the path is that of a job's own application. No other path is ever found by likeness.
  void claim(const Reference& reference, const ApplicationKind& kind, bool is_from_properties);

  // Call it once all applications of the kind are claimed, and before any is looked for.
  void settle(const ApplicationKind& kind) { claims_.settle(kind); }

  // Once all is settled, any number of threads may call this, each with its own access.
  Location find(const Reference& reference, const Access& access) const;

  // A file that looks like the one which a path names, for a suggestion. It may be empty.
  std::filesystem::path lookalike(const Reference& reference, const ApplicationKind* kind) const;

 private:
  Location find_deployed(const Reference& reference, const Access& access) const;
  bool is_workflow_kept_elsewhere(const Reference& reference, const Location& missing) const;

  const source::FileSystem& file_system_;

  ProjectTree tree_;
  SourceMap map_;
  Claims claims_;
};

// A path as far as it tells which file is meant, with `?` for the user's name. Nothing for one that
// changes from run to run.
std::optional<std::string> path_for_search(const ir::Text& path);

// Whether a path has neither a scheme nor a leading slash.
bool is_relative(std::string_view path);

}  // namespace pwc::frontend::oozie
