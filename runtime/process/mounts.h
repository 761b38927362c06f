#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::process {

// In lower case. Empty for a plain path.
std::string scheme_of(std::string_view uri);

struct Uri {
  // The scheme and the server. Empty for a plain path.
  std::string origin;

  std::string path;
};

Uri split_uri(std::string_view uri);

// Where this host has the data: under the mount with the longest prefix (of equal ones, the last),
// at a `file:` URI's path, or at a plain path. Nothing for data that is elsewhere. Throws
// std::invalid_argument when `..` leads out of a mount.
std::optional<std::string> local_path(const std::vector<plan::Mount>& mounts, std::string_view uri);

struct LocalPlace {
  // The mount's folder, `/`, or `.` for a relative path.
  std::string folder;

  std::string path;
};

// The same in two parts, of which only the second comes from the URI.
std::optional<LocalPlace> local_place(const std::vector<plan::Mount>& mounts, std::string_view uri);

}  // namespace pwc::process
