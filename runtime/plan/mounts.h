#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/support/uri.h"

namespace pwc::plan {

// The plan's mounts come first, and then those that go on top of them.
std::vector<Mount> all_mounts(const Plan& plan, const std::vector<Mount>& more);

// This host has the data under the mount with the longest prefix (of equal ones, the last), at a
// `file:` URI's path, or at a plain path. The result is empty for data that is elsewhere. A `..`
// that leads out of a mount throws std::invalid_argument.
std::optional<std::string> local_path(const std::vector<Mount>& mounts, std::string_view uri);

struct LocalPlace {
  // The folder is the mount's, or `/`, or `.` for a relative path.
  std::string folder;

  std::string path;
  bool is_mounted = false;
};

// This gives `local_path` in two parts, of which only the second comes from the URI.
std::optional<LocalPlace> local_place(const std::vector<Mount>& mounts, std::string_view uri);

}  // namespace pwc::plan
