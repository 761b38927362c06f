#include "compiler/source/boundary.h"

#include <string_view>

namespace pwc::source {
namespace {

namespace fs = std::filesystem;

fs::path with_links_followed(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(path, error);

  // A path that cannot be opened is left for the reader to report. Any other is taken for outside.
  std::error_code closed;
  return error && !fs::exists(path, closed) ? path : resolved;
}

}  // namespace

void Boundary::add(const fs::path& path) {
  if (const fs::path place = with_links_followed(path); !place.empty()) {
    places_.insert(place == "/" ? "" : place.native());
  }
}

bool Boundary::holds(const fs::path& path) const {
  const fs::path resolved = resolve(path);

  std::string_view place = resolved.native();
  while (!places_.contains(place)) {
    const std::size_t slash = place.rfind('/');
    if (slash == std::string_view::npos) {
      return false;
    }
    place = place.substr(0, slash);
  }
  return true;
}

fs::path Boundary::resolve(const fs::path& path) const {
  std::error_code missing;
  if (path.filename() == ".." || fs::is_symlink(path, missing)) {
    return with_links_followed(path);
  }

  const auto [folder, is_new] = resolved_folders_.try_emplace(path.parent_path());
  if (is_new) {
    folder->second = with_links_followed(path.parent_path());
  }
  return folder->second / path.filename();
}

}  // namespace pwc::source
