#pragma once

#include <optional>

#include "runtime/operations/context.h"
#include "runtime/time/zone.h"

namespace pwc::operations {

// There is none if the store has no project, or has projects in different zones.
std::optional<time::Zone> common_zone(const Context& context);

}  // namespace pwc::operations
