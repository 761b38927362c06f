// The files that a command's PATHs choose.

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/project/settings.h"
#include "compiler/source/file_system.h"

namespace pwc::project {

struct Input {
  // Absolute and normal.
  std::filesystem::path path;

  // Whether it was a PATH itself, and not found in a folder.
  bool is_named = false;
};

struct Inputs {
  // The `.pbc`, `.xml` and `.properties` files under the PATHs, sorted, each once.
  std::vector<Input> files;

  // Where the files that those refer to may lie: the root, and the folders of the PATHs.
  std::vector<std::filesystem::path> search_folders;

  // Every file below those of them that were PATHs, in no order.
  std::map<std::filesystem::path, std::vector<std::string>> listed;
};

// Whether a name ends in `.pbc`, `.xml` or `.properties`.
bool is_source(const std::filesystem::path& path);

// The paths are absolute and normal. Reports the folders that cannot be listed.
Inputs find_inputs(const std::vector<std::filesystem::path>& paths, const Settings& settings,
                   const source::FileSystem& file_system, diagnostics::Diagnostics& out);

// Every file below a folder, sorted, but for names that start with a dot, what the project
// excludes and what pwc generated in the folders below. As in Patriot, links to folders are not
// followed.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder,
                                               const Settings& settings,
                                               const source::FileSystem& file_system);

}  // namespace pwc::project
