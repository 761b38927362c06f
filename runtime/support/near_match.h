#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pwc::support {

// The result is the candidate that `word` is most likely a slip for, if any is near enough.
std::optional<std::string> near_match(std::string_view word,
                                      const std::vector<std::string>& candidates);

}  // namespace pwc::support
