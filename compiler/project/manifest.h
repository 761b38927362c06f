// A manifest lists the files that `pwc build --target` wrote in a folder. It tells the next build
// what it may replace, and the search for sources what to pass over.

#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "compiler/source/file_system.h"

namespace pwc::project {

constexpr std::string_view manifest_name = ".pwc-generated";

// The owner says whose files they are. All of it is empty in a manifest that does not say.
struct Owner {
  // This is the `project` of pwc.toml, if it has one.
  std::string project;

  // The name is that of the deployment.
  std::string name;

  std::set<std::string> jobs;

  bool operator==(const Owner&) const = default;
};

struct Manifest {
  // The paths are relative to the folder.
  std::set<std::string> files;

  // No text in it has a line end.
  Owner owner;

  bool operator==(const Manifest&) const = default;
};

// A path can be listed if it fits on a line, and does not lead out of the folder.
bool is_manifest_path(const std::string& path);

// The manifest is empty for a folder that has none.
Manifest read_manifest(const std::filesystem::path& folder, const source::FileSystem& file_system);

std::string format_manifest(const Manifest& manifest);

}  // namespace pwc::project
