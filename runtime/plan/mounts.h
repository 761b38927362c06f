#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/support/uri.h"

namespace pwc::plan {

// The plan's, and then those that come on top of them.
std::vector<Mount> all_mounts(const Plan& plan, const std::vector<Mount>& more);

// Where this host has the data: under the mount with the longest prefix (of equal ones, the last),
// at a `file:` URI's path, or at a plain path. Nothing for data that is elsewhere. Throws
// std::invalid_argument when `..` leads out of a mount.
std::optional<std::string> local_path(const std::vector<Mount>& mounts, std::string_view uri);

struct LocalPlace {
  // The mount's folder, `/`, or `.` for a relative path.
  std::string folder;

  std::string path;
  bool is_mounted = false;
};

// The same in two parts, of which only the second comes from the URI.
std::optional<LocalPlace> local_place(const std::vector<Mount>& mounts, std::string_view uri);

}  // namespace pwc::plan
