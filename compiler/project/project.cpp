#include "compiler/project/project.h"

#include <algorithm>
#include <optional>
#include <set>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/project/settings_file.h"
#include "compiler/source/boundary.h"

namespace pwc::project {
namespace {

namespace fs = std::filesystem;

fs::path existing_path(const fs::path& typed, const source::FileSystem& file_system) {
  if (const std::error_code error = file_system.status(typed, source::Links::Follow).error) {
    throw RequestError(fmt::format("cannot open `{}`: {}", typed.string(), error.message()));
  }
  return normal_path(typed, file_system);
}

fs::path source_path(const fs::path& typed, const source::FileSystem& file_system) {
  fs::path path = existing_path(typed, file_system);
  if (!file_system.is_folder(path) && !is_source(path)) {
    throw RequestError(
        fmt::format("`{}` is not a folder, or a .pbc, .xml or .properties file", typed.string()));
  }
  return path;
}

void apply_options(Settings& settings, const Request& request) {
  for (const auto& [key, value] : request.properties) {
    settings.properties[key] = value;
  }

  for (const SourceMapping& mapping : request.sources) {
    std::erase_if(settings.sources,
                  [&](const SourceMapping& known) { return known.prefix == mapping.prefix; });
    settings.sources.push_back(
        {mapping.prefix, existing_path(mapping.folder, *request.file_system)});
  }
}

// Only the user can take in more than the root, since pwc.toml is a source like the others.
std::vector<fs::path> readable_places(const Request& request, const std::vector<fs::path>& paths,
                                      const fs::path& root) {
  const source::FileSystem& file_system = *request.file_system;
  std::vector<fs::path> places{root};

  for (const fs::path& path : paths) {
    places.push_back(path);
    if (!file_system.is_folder(path)) {
      places.push_back(path.parent_path());
    }
  }
  for (const SourceMapping& mapping : request.sources) {
    places.push_back(existing_path(mapping.folder, file_system));
  }
  if (!request.settings_file.empty()) {
    places.push_back(existing_path(request.settings_file, file_system));
  }
  return places;
}

bool is_in_current_folder(const fs::path& root, const Request& request) {
  return source::confine(request.file_system, {fs::current_path()})->is_within_boundary(root);
}

// A project also has files such as `pom.xml` and `log4j.properties`, and workflows, which are no
// jobs.
bool may_hold_job(const fs::path& path, const source::Files& files) {
  if (!is_source(path) || path.extension() == ".pbc") {
    return is_source(path);
  }

  const std::string text = files.read_bytes(path).value_or("");
  return absl::StrContains(text, "uri:oozie:coordinator:") ||
         absl::StrContains(text, "uri:oozie:bundle:") ||
         absl::StrContains(text, "oozie.coord.application.path") ||
         absl::StrContains(text, "oozie.bundle.application.path");
}

}  // namespace

Project open(const Request& request, diagnostics::Catalogue catalogue, source::Files& files,
             diagnostics::Diagnostics& out) {
  const source::FileSystem& file_system = *request.file_system;

  std::vector<fs::path> paths;
  paths.reserve(request.paths.size());
  for (const fs::path& typed : request.paths) {
    paths.push_back(source_path(typed, file_system));
  }

  const std::optional<fs::path> settings_file =
      request.settings_file.empty() ? nearest_settings_file(paths.front(), file_system)
                                    : existing_path(request.settings_file, file_system);

  Settings settings;
  if (settings_file) {
    settings.root = settings_file->parent_path();
  } else {
    settings.root = file_system.is_folder(paths.front()) ? paths.front() : fs::current_path();
  }

  // Without a pwc.toml, `pwc build batch/` is run in a folder that holds what the batches share.
  std::vector<fs::path> places = readable_places(request, paths, settings.root);
  if (!settings_file && is_in_current_folder(settings.root, request)) {
    places.push_back(fs::current_path());
  }
  files = source::Files(source::confine(request.file_system, places));

  if (settings_file) {
    read_settings(*settings_file, catalogue, settings, files, out);
  }
  apply_options(settings, request);
  settings.is_only_checked = request.is_only_checked;

  Inputs inputs = find_inputs(paths, settings, *files.file_system(), out);
  return {std::move(settings), std::move(inputs)};
}

bool leaves_out_jobs(const Project& project, const source::Files& files) {
  if (project.inputs.listed.contains(project.settings.root)) {
    return false;
  }

  std::set<std::string_view> seen;
  for (const Input& input : project.inputs.files) {
    seen.insert(input.path.native());
  }
  for (const std::shared_ptr<const source::File>& file : files.all()) {
    seen.insert(file->path.native());
  }

  return std::ranges::any_of(
      files_below(project.settings.root, project.settings, *files.file_system()),
      [&](const fs::path& path) {
        return !seen.contains(path.native()) && may_hold_job(path, files);
      });
}

std::optional<fs::path> nearest_settings_file(const fs::path& start,
                                              const source::FileSystem& file_system) {
  for (fs::path folder = start;; folder = folder.parent_path()) {
    fs::path candidate = folder / "pwc.toml";
    if (!file_system.status(candidate, source::Links::Keep).error) {
      return candidate;
    }
    if (!folder.has_relative_path()) {
      return std::nullopt;
    }
  }
}

fs::path normal_path(const fs::path& path, const source::FileSystem& file_system) {
  fs::path normal;

  for (const fs::path& part : fs::absolute(path)) {
    if (part == "..") {
      const bool is_link = file_system.is_link(normal) && file_system.exists(normal);
      normal = (is_link ? file_system.resolve(normal) : normal).parent_path();
    } else if (!part.empty() && part != ".") {
      normal /= part;
    }
  }
  return normal;
}

}  // namespace pwc::project
