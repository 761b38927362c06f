#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace pwc::support {

// This gives "a, b", or "a, b, c and 7 more".
inline std::string first_few(std::span<const std::string> names, std::size_t max_named = 5) {
  const auto named = names.first(std::min(names.size(), max_named));
  const std::size_t others = names.size() - named.size();
  return absl::StrJoin(named, ", ") + (others == 0 ? "" : absl::StrCat(" and ", others, " more"));
}

}  // namespace pwc::support
