#include "runtime/plan/mounts.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace pwc::plan {
namespace {

// A prefix matches whole parts of a path, so `/data` does not cover `/database`.
bool covers(std::string_view prefix, std::string_view uri) {
  if (!uri.starts_with(prefix)) {
    return false;
  }
  return prefix.size() == uri.size() || prefix.ends_with('/') || uri[prefix.size()] == '/';
}

LocalPlace under_mount(const Mount& mount, std::string_view uri) {
  std::string_view rest = uri.substr(mount.prefix.size());
  rest.remove_prefix(std::min(rest.find_first_not_of('/'), rest.size()));

  const std::filesystem::path relative = std::filesystem::path(rest).lexically_normal();
  if (!relative.empty() && *relative.begin() == "..") {
    throw std::invalid_argument("it leads out of the mount " + mount.prefix);
  }
  return {mount.folder, relative, true};
}

// `${nameNode}/${folder}` often gives two slashes in a row.
std::string with_single_slashes(std::string_view text) {
  support::Uri uri = support::split_uri(text);
  const auto is_doubled = [](char left, char right) { return left == '/' && right == '/'; };
  uri.path.erase(std::unique(uri.path.begin(), uri.path.end(), is_doubled), uri.path.end());
  return uri.origin + uri.path;
}

// Only the server is respelt. `..` stays, since it must not lead out of a mount.
std::string with_normal_origin(const std::string& text) {
  const std::string origin = support::split_uri(support::normal_uri(text)).origin;
  return origin.empty() ? text : origin + support::split_uri(text).path;
}

}  // namespace

std::vector<Mount> all_mounts(const Plan& plan, const std::vector<Mount>& more) {
  std::vector<Mount> mounts = plan.mounts;
  mounts.insert(mounts.end(), more.begin(), more.end());
  return mounts;
}

std::optional<LocalPlace> local_place(const std::vector<Mount>& mounts, std::string_view uri) {
  const std::string plain = with_single_slashes(uri);
  const std::string normal = with_normal_origin(plain);

  std::optional<Mount> best;
  for (const Mount& mount : mounts) {
    const std::string prefix = with_normal_origin(with_single_slashes(mount.prefix));
    if (covers(prefix, normal) && (!best || prefix.size() >= best->prefix.size())) {
      best = {prefix, mount.folder};
    }
  }

  // The mount of a whole scheme has a folder for each server, which is named as the URI has it.
  if (best) {
    const bool keeps_server = best->prefix.ends_with("://") && plain.starts_with(best->prefix);
    return under_mount(*best, keeps_server ? plain : normal);
  }

  const std::string scheme = support::scheme_of(plain);
  if (!scheme.empty() && scheme != "file") {
    return std::nullopt;
  }

  std::string path = plain.substr(scheme.empty() ? 0 : scheme.size() + 1);
  if (path.starts_with("//localhost/")) {
    path.erase(0, std::string_view("//localhost").size());
  } else if (path.starts_with("//")) {
    path.erase(0, 2);
  }
  return path.starts_with('/') ? LocalPlace{"/", path.substr(1)} : LocalPlace{".", path};
}

std::optional<std::string> local_path(const std::vector<Mount>& mounts, std::string_view uri) {
  const std::optional<LocalPlace> place = local_place(mounts, uri);
  if (!place) {
    return std::nullopt;
  }
  return uri.empty() ? "" : (std::filesystem::path(place->folder) / place->path).string();
}

}  // namespace pwc::plan
