// A project's root is the folder of its pwc.toml. These rules find the roots that an editor's
// folders and documents stand for.

#pragma once

#include <filesystem>
#include <set>

#include "compiler/source/file_system.h"

namespace pwc::lsp {

using Paths = std::set<std::filesystem::path>;

// The result has the project that the folder is in, and all below it. A folder with none is a
// project itself.
Paths roots_of_folder(const std::filesystem::path& folder, const source::FileSystem& file_system);

// A source that is in no project makes one of the editor's folder that holds it, or else of its git
// repository, or else of its own folder. The result is empty for any other such file.
std::filesystem::path root_of_document(const std::filesystem::path& path, const Paths& folders,
                                       const source::FileSystem& file_system);

}  // namespace pwc::lsp
