#include "compiler/project/manifest.h"

#include <algorithm>
#include <fstream>

namespace pwc::project {

bool is_manifest_path(const std::string& path) {
  if (path.empty() || path.starts_with('#') || path.find_first_of("\r\n") != std::string::npos) {
    return false;
  }

  const std::filesystem::path parts(path);
  return parts.is_relative() && std::find(parts.begin(), parts.end(), "..") == parts.end();
}

Manifest read_manifest(const std::filesystem::path& folder) {
  Manifest manifest;
  std::ifstream stream(folder / manifest_name);

  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) {
      line.pop_back();
    }
    if (is_manifest_path(line)) {
      manifest.insert(line);
    }
  }
  return manifest;
}

std::string format_manifest(const Manifest& manifest) {
  std::string text = "# pwc wrote these files. The next build replaces or removes them.\n";
  for (const std::string& path : manifest) {
    text += path + "\n";
  }
  return text;
}

}  // namespace pwc::project
