// Lists and calendars are put into words here, for messages.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/time/day_set.h"

namespace pwc::ir {

// A list reads "a, b and c". Items past the limit are counted: "a, b and 7 more".
std::string in_words(const std::vector<std::string>& items, std::size_t limit = SIZE_MAX);

// The words say what sets `days` apart within `among`: "on Mondays", "on the last day of each month
// from 2015-04-30". They are empty when nothing does. A start or an end is left unsaid if it is
// within `slack` days of where the pattern would start or end anyway.
std::string describe_days(const time::DaySet& days, const time::DaySet& among,
                          std::int64_t slack = 0);

}  // namespace pwc::ir
