#include "runtime/plan/run_settings.h"

#include <utility>

namespace pwc::plan {

PatternDurations::PatternDurations(std::vector<PatternDuration> durations)
    : durations_(std::move(durations)) {
  std::vector<std::string> patterns;
  patterns.reserve(durations_.size());
  for (const PatternDuration& duration : durations_) {
    patterns.push_back(duration.pattern);
  }
  patterns_ = Patterns(std::move(patterns));
}

std::optional<std::int64_t> duration_for(const PatternDurations& durations, std::string_view id) {
  const std::optional<std::size_t> match = durations.patterns().longest_match(id);
  return match ? std::optional(durations[*match].seconds) : std::nullopt;
}

}  // namespace pwc::plan
