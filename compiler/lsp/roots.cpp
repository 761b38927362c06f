#include "compiler/lsp/roots.h"

#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/lsp/uris.h"
#include "compiler/project/project.h"

namespace pwc::lsp {
namespace {

namespace fs = std::filesystem;

// These hold all kinds of things, and far too many to be read after each edit.
bool is_catch_all(const fs::path& folder) {
  const char* home = std::getenv("HOME");
  return folder == "/" || folder == "/tmp" || (home != nullptr && folder == home);
}

}  // namespace

Paths roots_of_folder(const fs::path& folder, const source::FileSystem& file_system) {
  Paths roots;
  if (const std::optional<fs::path> settings =
          project::nearest_settings_file(folder, file_system)) {
    roots.insert(settings->parent_path());
  }
  if (is_catch_all(folder) || !file_system.is_folder(folder)) {
    return roots;
  }

  for (std::vector<fs::path> unlisted{folder}; !unlisted.empty();) {
    source::Listing listing = file_system.list(unlisted.back());
    unlisted.pop_back();

    for (auto& [path, type] : listing.entries) {
      const std::string name = path.filename();
      if (name == "pwc.toml") {
        roots.insert(path.parent_path());
      } else if (type == source::FileType::directory && !name.starts_with('.') &&
                 name != "node_modules") {
        unlisted.push_back(std::move(path));
      }
    }
  }
  return roots.empty() ? Paths{folder} : roots;
}

fs::path root_of_document(const fs::path& path, const Paths& folders,
                          const source::FileSystem& file_system) {
  const fs::path own_folder = path.parent_path();
  if (const std::optional<fs::path> settings =
          project::nearest_settings_file(own_folder, file_system)) {
    return settings->parent_path();
  }
  if (!project::is_source(path)) {
    return {};
  }

  for (const fs::path& folder : folders) {
    if (is_within(path, folder) && !is_catch_all(folder)) {
      return folder;
    }
  }
  for (fs::path folder = own_folder; !is_catch_all(folder); folder = folder.parent_path()) {
    if (file_system.exists(folder / ".git")) {
      return folder;
    }
  }
  return is_catch_all(own_folder) ? path : own_folder;
}

}  // namespace pwc::lsp
