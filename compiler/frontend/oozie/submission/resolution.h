#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "compiler/frontend/oozie/submission/deployed_path.h"

namespace pwc::frontend::oozie {

// What is deployed under a prefix has its sources in a folder.
struct Mapping {
  // The extent says what else may be under the prefix.
  enum class Extent : std::uint8_t {
    Whole,     // nothing
    Gathered,  // files with names of their own, from other folders of the project
    Shared     // anything, so the mapping covers only the names that the folder has
  };

  DeployedPath prefix;

  // The folder is empty when `[sources]` says that the prefix is deployed from elsewhere.
  std::filesystem::path folder;

  bool is_inferred = false;

  Extent extent = Extent::Whole;
};

// A resolution is where a deployed path leads.
struct Resolution {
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

  // An ambiguous file has no rivals if it is the only one, but fits another job's path just as
  // well.
  std::vector<std::filesystem::path> rivals;

  // This mapping covers the path, if any does.
  const Mapping* mapping = nullptr;

  bool is_inferred() const { return mapping != nullptr && mapping->is_inferred; }
};

}  // namespace pwc::frontend::oozie
