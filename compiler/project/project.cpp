#include "compiler/project/project.h"

#include <optional>

#include <fmt/core.h>

#include "compiler/project/settings_file.h"

namespace pwc::project {
namespace {

namespace fs = std::filesystem;

fs::path existing_path(const fs::path& typed) {
  std::error_code error;
  if (!fs::exists(fs::status(typed, error))) {
    throw RequestError(fmt::format("cannot open `{}`: {}", typed.string(), error.message()));
  }
  return normal_path(typed);
}

fs::path source_path(const fs::path& typed) {
  fs::path path = existing_path(typed);
  if (!fs::is_directory(path) && !is_source(path)) {
    throw RequestError(
        fmt::format("`{}` is not a folder, or a .pbc, .xml or .properties file", typed.string()));
  }
  return path;
}

void overlay(Settings& settings, const Request& request) {
  for (const auto& [key, value] : request.properties) {
    settings.properties[key] = value;
  }

  for (const SourceMapping& mapping : request.sources) {
    std::erase_if(settings.sources,
                  [&](const SourceMapping& known) { return known.prefix == mapping.prefix; });
    settings.sources.push_back({mapping.prefix, existing_path(mapping.folder)});
  }
}

// Only the user can take in more than the root, since pwc.toml is a source like the others.
source::Boundary boundary_of(const Request& request, const std::vector<fs::path>& paths,
                             const Settings& settings) {
  source::Boundary boundary;
  boundary.add(settings.root);

  for (const fs::path& path : paths) {
    boundary.add(path);
    if (!fs::is_directory(path)) {
      boundary.add(path.parent_path());
    }
  }
  for (const SourceMapping& mapping : request.sources) {
    boundary.add(existing_path(mapping.folder));
  }
  if (!request.settings_file.empty()) {
    boundary.add(existing_path(request.settings_file));
  }
  return boundary;
}

// Without a pwc.toml, `pwc build batch/` is run in a folder that holds what the batches share.
void add_current_folder_if_above(const fs::path& root, source::Boundary& boundary) {
  source::Boundary current;
  current.add(fs::current_path());

  if (current.holds(root)) {
    boundary.add(fs::current_path());
  }
}

}  // namespace

Project open(const Request& request, source::Files& files, diagnostics::Diagnostics& out) {
  std::vector<fs::path> paths;
  paths.reserve(request.paths.size());
  for (const fs::path& typed : request.paths) {
    paths.push_back(source_path(typed));
  }

  const std::optional<fs::path> settings_file = request.settings_file.empty()
                                                    ? nearest_settings_file(paths.front())
                                                    : existing_path(request.settings_file);

  Settings settings;
  if (settings_file) {
    settings.root = settings_file->parent_path();
  } else {
    settings.root = fs::is_directory(paths.front()) ? paths.front() : fs::current_path();
  }

  source::Boundary boundary = boundary_of(request, paths, settings);
  if (!settings_file) {
    add_current_folder_if_above(settings.root, boundary);
  }
  files = source::Files(boundary);
  settings.boundary = std::move(boundary);

  if (settings_file) {
    read_settings(*settings_file, settings, files, out);
  }
  overlay(settings, request);

  Inputs inputs = find_inputs(paths, settings, out);
  return {std::move(settings), std::move(inputs)};
}

std::optional<fs::path> nearest_settings_file(const fs::path& start) {
  for (fs::path folder = start;; folder = folder.parent_path()) {
    fs::path candidate = folder / "pwc.toml";

    std::error_code ignored;
    if (fs::exists(fs::symlink_status(candidate, ignored))) {
      return candidate;
    }
    if (!folder.has_relative_path()) {
      return std::nullopt;
    }
  }
}

fs::path normal_path(const fs::path& path) {
  fs::path normal;

  for (const fs::path& part : fs::absolute(path)) {
    if (part == "..") {
      std::error_code ignored;
      const bool is_link = fs::is_symlink(normal, ignored) && fs::exists(normal, ignored);
      normal = (is_link ? fs::canonical(normal) : normal).parent_path();
    } else if (!part.empty() && part != ".") {
      normal /= part;
    }
  }
  return normal;
}

}  // namespace pwc::project
