#pragma once

#include <string_view>

#include "runtime/time/cron.h"

namespace pwc::frontend::oozie::coordinator {

// The syntax is Quartz's, without its seconds. This sets the fields, and neither the clock nor the
// ends. It throws an EvaluationError.
time::Cron parse_cron(std::string_view text);

}  // namespace pwc::frontend::oozie::coordinator
