#include "compiler/project/inputs.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/project/manifest.h"
#include "compiler/project/path_pattern.h"

namespace pwc::project {
namespace {

namespace fs = std::filesystem;

bool is_excluded(const fs::path& path, const Settings& settings) {
  return std::ranges::any_of(settings.exclude, [&](const std::string& pattern) {
    return matches_path(pattern, path, settings.root);
  });
}

// A build tool fills these folders of a module with copies of its sources, or reads them only in
// the module's tests.
std::vector<fs::path> folders_of_build(const fs::path& folder, const source::Listing& listing) {
  for (const source::FolderEntry& entry : listing.entries) {
    const std::string_view path = entry.path.native();

    if (path.ends_with("/pom.xml") || path.ends_with("/build.sbt")) {
      return {folder / "target", folder / "src/test"};
    }
    if (path.ends_with("/build.gradle") || path.ends_with("/build.gradle.kts")) {
      return {folder / "build/resources", folder / "build/install", folder / "src/test"};
    }
  }
  return {};
}

struct FoundFiles {
  std::vector<fs::path> files;
  std::vector<std::pair<fs::path, std::error_code>> failures;
};

FoundFiles find_below(const fs::path& top, const Settings& settings,
                      const source::FileSystem& file_system) {
  FoundFiles found;
  std::vector<fs::path> folders{top};
  std::set<std::string> generated;
  std::set<std::string> passed_over;

  while (!folders.empty()) {
    const fs::path folder = std::move(folders.back());
    folders.pop_back();

    source::Listing listing = file_system.list(folder);
    for (const fs::path& other : folders_of_build(folder, listing)) {
      passed_over.insert(other);
    }

    for (auto& [path, type] : listing.entries) {
      if (path.filename() == manifest_name && folder != top) {
        for (const std::string& file : read_manifest(folder, file_system).files) {
          generated.insert(folder / file);
        }
      }
      if (path.filename().native().starts_with('.') || is_excluded(path, settings) ||
          passed_over.contains(path.native())) {
        continue;
      }

      // What cannot be examined counts as a file, so that reading it says why.
      if (type == source::FileType::directory) {
        folders.push_back(std::move(path));
      } else if (type != source::FileType::symlink || !file_system.is_folder(path)) {
        found.files.push_back(std::move(path));
      }
    }

    if (listing.error) {
      found.failures.emplace_back(folder, listing.error);
    }
  }

  std::erase_if(found.files, [&](const fs::path& file) { return generated.contains(file); });
  return found;
}

void add_folder(const fs::path& folder, FoundFiles found, Inputs& inputs,
                diagnostics::Diagnostics& out) {
  std::vector<std::string>& listed = inputs.listed[folder];

  for (fs::path& file : found.files) {
    listed.push_back(file.native());
    if (is_source(file)) {
      inputs.files.push_back({std::move(file)});
    }
  }

  for (const auto& [path, error] : found.failures) {
    out.report(diagnostics::rules::unreadable_file, {},
               fmt::format("cannot list the folder `{}`: {}",
                           path.lexically_proximate(fs::current_path()).string(), error.message()));
  }
}

// A file that is both named and found counts as named.
void sort_and_merge(std::vector<Input>& files) {
  std::ranges::sort(files, [](const Input& left, const Input& right) {
    const int order = left.path.native().compare(right.path.native());
    return order != 0 ? order < 0 : left.is_named && !right.is_named;
  });

  const auto same_path = [](const Input& left, const Input& right) {
    return left.path.native() == right.path.native();
  };
  files.erase(std::unique(files.begin(), files.end(), same_path), files.end());
}

}  // namespace

bool is_source(const fs::path& path) {
  const std::string& name = path.native();
  return name.ends_with(".pbc") || name.ends_with(".xml") || name.ends_with(".properties");
}

Inputs find_inputs(const std::vector<fs::path>& paths, const Settings& settings,
                   const source::FileSystem& file_system, diagnostics::Diagnostics& out) {
  Inputs inputs{.search_folders = {settings.root}};

  for (const fs::path& path : paths) {
    const bool is_folder = file_system.is_folder(path);
    if (is_folder) {
      add_folder(path, find_below(path, settings, file_system), inputs, out);
    } else {
      inputs.files.push_back({path, true});
    }

    const fs::path folder = is_folder ? path : path.parent_path();
    if (std::ranges::find(inputs.search_folders, folder) == inputs.search_folders.end()) {
      inputs.search_folders.push_back(folder);
    }
  }

  sort_and_merge(inputs.files);
  return inputs;
}

std::vector<fs::path> files_below(const fs::path& folder, const Settings& settings,
                                  const source::FileSystem& file_system) {
  std::vector<fs::path> files = find_below(folder, settings, file_system).files;
  std::ranges::sort(files, {}, &fs::path::native);
  return files;
}

}  // namespace pwc::project
