#pragma once

#include <string_view>

#include "runtime/time/cron.h"

namespace pwc::frontend::oozie::coordinator {

// Quartz's syntax without its seconds. Sets the fields, and neither the clock nor the ends. Throws
// a Refusal.
time::Cron parse_cron(std::string_view text);

}  // namespace pwc::frontend::oozie::coordinator
