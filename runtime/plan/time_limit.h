#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/plan/plan.h"

namespace pwc::plan {

// The longest pattern that matches a run's id gives the seconds. The result is empty if none does.
std::optional<std::int64_t> time_limit_for(const Plan& plan, std::string_view id);

}  // namespace pwc::plan
