// The inputs are the files that a command's PATHs choose.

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
  // The path is absolute and normal.
  std::filesystem::path path;

  // A named file was a PATH itself, and was not just found in a folder.
  bool is_named = false;
};

struct Inputs {
  // The `.pbc`, `.xml` and `.properties` files under the PATHs are sorted, and each stands once.
  std::vector<Input> files;

  // The files that those refer to may lie under the root, or in the folders of the PATHs.
  std::vector<std::filesystem::path> search_folders;

  // Each search folder that was a PATH has every file below it listed here, in no order.
  std::map<std::filesystem::path, std::vector<std::string>> listed;
};

// A source's name ends in `.pbc`, `.xml` or `.properties`.
bool is_source(const std::filesystem::path& path);

// The paths are absolute and normal. A folder that cannot be listed is reported.
Inputs find_inputs(const std::vector<std::filesystem::path>& paths, const Settings& settings,
                   const source::FileSystem& file_system, diagnostics::Diagnostics& out);

// The list is sorted. It leaves out hidden and excluded files, what pwc generated below, and the
// output and tests of Maven, sbt and Gradle. As in Patriot, links to folders are not followed.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder,
                                               const Settings& settings,
                                               const source::FileSystem& file_system);

}  // namespace pwc::project
