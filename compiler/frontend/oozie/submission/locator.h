// The locator finds the file of the project that is deployed at a path of the cluster.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/oozie/submission/budget.h"
#include "compiler/frontend/oozie/submission/claims.h"
#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/ir/text.h"
#include "compiler/project/inputs.h"
#include "compiler/project/settings.h"

namespace pwc::frontend::oozie {

struct Reference {
  std::string path;

  // A folder stands for the file of this name. The name is empty when the path must name a file.
  std::string_view default_name;

  // The base is the folder of the file that holds the path.
  std::filesystem::path base;

  // A path without a scheme is on this name node. If that is unknown, any file system may hold it.
  std::string name_node;

  // This is the file that the path names, if the path is not relative.
  DeployedPath deployed_file() const;
};

// The path is read as a job with these properties means it.
Reference reference_to(std::string_view path, std::string_view default_name,
                       const std::filesystem::path& base, const Configuration& configuration);

class Locator {
 public:
  Locator(const project::Settings& settings, const project::Inputs& inputs,
          const source::FileSystem& file_system, const ProjectTree::Files& files, Budget& budget);

  // A claimed path is that of a job's own application. No other path is ever found by likeness.
  void claim(const Reference& reference, const ApplicationKind& kind, bool is_from_properties);

  // This must be called once all applications of the kind are claimed, and before any is looked
  // for.
  void settle(const ApplicationKind& kind) { claims_.settle(kind); }

  // Once all is settled, any number of threads may call this, each with its own access.
  Resolution find(const Reference& reference, const Access& access) const;

  // A suggestion can offer a file that looks like the one which a path names. There may be none.
  std::filesystem::path lookalike(const Reference& reference, const ApplicationKind* kind) const;

 private:
  Resolution find_deployed(const Reference& reference, const Access& access) const;
  bool is_workflow_kept_elsewhere(const Reference& reference, const Resolution& missing) const;

  const source::FileSystem& file_system_;

  ProjectTree tree_;
  SourceMap map_;
  Claims claims_;
};

// The path is kept as far as it tells which file is meant, with `?` for the user's name and for
// each token. One that changes from run to run gives nothing.
std::optional<std::string> path_for_search(const ir::Text& path);

// A relative path has neither a scheme nor a leading slash.
bool is_relative(std::string_view path);

}  // namespace pwc::frontend::oozie
