#pragma once

#include <string_view>

#include "runtime/plan/cron.h"

namespace pwc::frontend::oozie::coordinator {

// Quartz's syntax without its seconds. Sets the fields, and neither the clock nor the ends. Throws
// a Refusal.
plan::Cron parse_cron(std::string_view text);

}  // namespace pwc::frontend::oozie::coordinator
