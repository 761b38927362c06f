#include "runtime/process/mounts.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include <absl/strings/ascii.h>

#include "runtime/plan/producers.h"

namespace pwc::process {
namespace {

// A prefix matches whole parts of a path, so `/data` does not cover `/database`.
bool covers(std::string_view prefix, std::string_view uri) {
  if (!uri.starts_with(prefix)) {
    return false;
  }
  return prefix.size() == uri.size() || prefix.ends_with('/') || uri[prefix.size()] == '/';
}

std::string under_mount(const plan::Mount& mount, std::string_view uri) {
  std::string_view rest = uri.substr(mount.prefix.size());
  rest.remove_prefix(std::min(rest.find_first_not_of('/'), rest.size()));

  const std::filesystem::path relative = std::filesystem::path(rest).lexically_normal();
  if (!relative.empty() && *relative.begin() == "..") {
    throw std::invalid_argument("it leads out of the mount " + mount.prefix);
  }
  return mount.folder / relative;
}

}  // namespace

std::string scheme_of(std::string_view uri) {
  // Hadoop also writes `file:/data` and `hdfs:/data`.
  const std::string scheme(uri.substr(0, uri.find(":/")));
  return scheme.size() < uri.size() && plan::is_uri(scheme + "://") ? absl::AsciiStrToLower(scheme)
                                                                    : "";
}

std::optional<std::string> local_path(const std::vector<plan::Mount>& mounts,
                                      std::string_view uri) {
  const plan::Mount* best = nullptr;
  for (const plan::Mount& mount : mounts) {
    if (covers(mount.prefix, uri) &&
        (best == nullptr || mount.prefix.size() >= best->prefix.size())) {
      best = &mount;
    }
  }
  if (best != nullptr) {
    return under_mount(*best, uri);
  }

  const std::string scheme = scheme_of(uri);
  if (scheme.empty()) {
    return std::string(uri);
  }
  if (scheme != "file") {
    return std::nullopt;
  }

  std::string_view path = uri.substr(scheme.size() + 1);
  if (path.starts_with("//localhost/")) {
    path.remove_prefix(std::string_view("//localhost").size());
  } else if (path.starts_with("//")) {
    path.remove_prefix(2);
  }
  return std::string(path);
}

}  // namespace pwc::process
