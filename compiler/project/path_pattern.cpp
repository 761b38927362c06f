#include "compiler/project/path_pattern.h"

#include <algorithm>

#include <fnmatch.h>

namespace pwc::project {

namespace fs = std::filesystem;

std::string normal_path_pattern(const std::string& written) {
  const fs::path path = written.starts_with("./") ? written.substr(1) : written;
  return path.has_filename() ? path : path.parent_path();
}

bool matches_path(const std::string& pattern, const fs::path& path, const fs::path& root) {
  const auto matches = [&](const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  };

  if (pattern.find('/') == std::string::npos) {
    return matches(path.filename());
  }

  const std::string relative = path.lexically_relative(root);
  return matches(relative) || matches("/" + relative);
}

bool covers_path(const std::string& pattern, const fs::path& path, const fs::path& root) {
  for (fs::path part = path; !holds(part, root); part = part.parent_path()) {
    if (matches_path(pattern, part, root)) {
      return true;
    }
    if (!part.has_relative_path()) {
      break;
    }
  }
  return false;
}

bool holds(const fs::path& folder, const fs::path& path) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

}  // namespace pwc::project
