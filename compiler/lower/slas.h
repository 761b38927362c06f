#pragma once

#include <cstdint>
#include <optional>

#include "runtime/plan/plan.h"

namespace pwc::lower {

// These are in seconds.
struct SlaTimes {
  // The SLA counts from so long after its action's nominal time.
  std::int64_t origin = 0;

  std::optional<std::int64_t> should_start;
  std::int64_t should_end = 0;
};

// The result is empty unless the SLA has an end, and its times are the same for every action.
std::optional<SlaTimes> fixed_times_of(const plan::Expressions& expressions, const plan::Sla& sla);

}  // namespace pwc::lower
