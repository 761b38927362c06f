#include "runtime/plan/time_limit.h"

#include "runtime/plan/products.h"

namespace pwc::plan {

std::optional<std::int64_t> time_limit_for(const Plan& plan, std::string_view id) {
  const TimeLimit* best = nullptr;

  for (const TimeLimit& limit : plan.time_limits) {
    const bool is_longer = best == nullptr || limit.pattern.size() > best->pattern.size();
    if (is_longer && matches_pattern(limit.pattern, id)) {
      best = &limit;
    }
  }
  return best != nullptr ? std::optional(best->seconds) : std::nullopt;
}

}  // namespace pwc::plan
