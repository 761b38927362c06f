#include "runtime/plan/action.h"

namespace pwc::plan {

std::string flag_path(std::string_view uri, std::string_view done_flag) {
  std::string path(uri);
  if (!done_flag.empty()) {
    path += '/';
    path += done_flag;
  }

  // Doubled slashes collapse, except for those that follow a scheme.
  const std::size_t scheme = path.find("://");
  std::size_t doubled = path.find("//", scheme == std::string::npos ? 0 : scheme + 3);
  while (doubled != std::string::npos) {
    path.erase(doubled, 1);
    doubled = path.find("//", doubled);
  }
  return path;
}

}  // namespace pwc::plan
