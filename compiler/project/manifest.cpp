#include "compiler/project/manifest.h"

#include <algorithm>
#include <sstream>

namespace pwc::project {
namespace {

constexpr std::string_view project_label = "# project: ";
constexpr std::string_view name_label = "# name: ";
constexpr std::string_view job_label = "# job: ";

}  // namespace

bool is_manifest_path(const std::string& path) {
  if (path.empty() || path.starts_with('#') || path.find_first_of("\r\n") != std::string::npos) {
    return false;
  }

  const std::filesystem::path parts(path);
  return parts.is_relative() && std::find(parts.begin(), parts.end(), "..") == parts.end();
}

Manifest read_manifest(const std::filesystem::path& folder, const source::FileSystem& file_system) {
  Manifest manifest;

  // pwc writes no link, and one could lead anywhere.
  const std::filesystem::path path = folder / manifest_name;
  if (file_system.status(path, source::Links::Keep).type != source::FileType::regular) {
    return manifest;
  }

  std::istringstream stream(file_system.read(path, SIZE_MAX).bytes);
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) {
      line.pop_back();
    }

    if (is_manifest_path(line)) {
      manifest.files.insert(line);
    } else if (line.starts_with(project_label)) {
      manifest.owner.project = line.substr(project_label.size());
    } else if (line.starts_with(name_label)) {
      manifest.owner.name = line.substr(name_label.size());
    } else if (line.starts_with(job_label)) {
      manifest.owner.jobs.insert(line.substr(job_label.size()));
    }
  }
  return manifest;
}

std::string format_manifest(const Manifest& manifest) {
  std::string text = "# pwc wrote these files. The next build replaces or removes them.\n";
  const auto add_line = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) {
      text.append(label).append(value).append("\n");
    }
  };

  for (const std::string& path : manifest.files) {
    add_line("", path);
  }

  add_line(project_label, manifest.owner.project);
  add_line(name_label, manifest.owner.name);
  for (const std::string& job : manifest.owner.jobs) {
    add_line(job_label, job);
  }
  return text;
}

}  // namespace pwc::project
