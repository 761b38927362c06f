// An operator writes these times. One that has no offset is in the project's zone, so they are read
// once the plan is.

#pragma once

#include <optional>
#include <string>

#include "runtime/scheduler/tick_range.h"
#include "runtime/time/zone.h"

namespace pwc::operations {

// The text is in ISO 8601. A date alone is its midnight.
std::optional<store::Time> parse_time(const std::string& text, const time::Zone& zone);

// This throws an Error for a text that is no time.
store::Time require_time(const std::string& text, const time::Zone& zone);

// The result is empty for a text that is neither a date nor a time.
std::optional<scheduler::Since> parse_since(const std::string& text, const time::Zone& zone);

// This gives DATE or FROM,TO, as `time::parse_dates` reads them.
std::string format_range(time::DateRange dates);

}  // namespace pwc::operations
