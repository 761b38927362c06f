#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/plan/plan.h"

namespace pwc::plan {

// The seconds of the longest pattern that matches a run's id. Nothing if none does.
std::optional<std::int64_t> time_limit_for(const Plan& plan, std::string_view id);

}  // namespace pwc::plan
