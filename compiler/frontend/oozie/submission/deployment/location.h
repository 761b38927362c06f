#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "compiler/frontend/oozie/submission/deployment/deployed_path.h"

namespace pwc::frontend::oozie {

// What is deployed under a prefix has its sources in a folder.
struct Mapping {
  // What else may be under the prefix.
  enum class Extent : std::uint8_t {
    Whole,     // nothing
    Gathered,  // files with names of their own, from other folders of the project
    Shared     // anything, so the mapping covers only the names that the folder has
  };

  DeployedPath prefix;

  // Empty when `[sources]` says that the prefix is deployed from elsewhere.
  std::filesystem::path folder;

  bool is_inferred = false;

  Extent extent = Extent::Whole;
};

// Where a deployed path leads.
struct Location {
  enum class Kind : std::uint8_t {
    Found,
    Missing,    // the project should hold it, at `file`
    Ambiguous,  // it may be `file`, or one of the `rivals`
    Doubtful,   // only `file` fits, and the names say that it is another's
    Outside,    // `file` is outside the project, or is a link that leads there
    Remote
  };

  Kind kind = Kind::Remote;
  std::filesystem::path file;

  // Empty for an ambiguous file that is the only one, but fits another job's path just as well.
  std::vector<std::filesystem::path> rivals;

  // The one that covers the path, if any does.
  const Mapping* mapping = nullptr;

  bool is_inferred() const { return mapping != nullptr && mapping->is_inferred; }
};

}  // namespace pwc::frontend::oozie
