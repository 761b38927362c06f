#include "runtime/plan/run_settings.h"

#include <algorithm>

#include "runtime/plan/products.h"

namespace pwc::plan {

std::optional<std::int64_t> duration_for(std::span<const PatternDuration> durations,
                                         std::string_view id) {
  const PatternDuration* best = nullptr;

  for (const PatternDuration& duration : durations) {
    const bool is_longer = best == nullptr || duration.pattern.size() > best->pattern.size();
    if (is_longer && matches_pattern(duration.pattern, id)) {
      best = &duration;
    }
  }
  return best != nullptr ? std::optional(best->seconds) : std::nullopt;
}

bool Pool::holds(std::string_view id) const {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return matches_pattern(pattern, id); });
}

}  // namespace pwc::plan
