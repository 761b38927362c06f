#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/time/cron.h"

namespace pwc::frontend::oozie::coordinator {

// The syntax is Quartz's, without its seconds. This sets the fields, and neither the clock nor the
// ends. It throws an EvaluationError.
time::Cron parse_cron(std::string_view text);

// Bit 0 is Sunday.
using Weekdays = std::uint8_t;

// The result is what Unix's cron takes the field for, if it accepts it.
std::optional<Weekdays> parse_unix_weekdays(const std::string& field);

}  // namespace pwc::frontend::oozie::coordinator
