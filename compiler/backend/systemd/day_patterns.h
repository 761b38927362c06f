#pragma once

#include <cstdint>
#include <vector>

#include "runtime/time/day_set.h"

namespace pwc::backend::systemd {

// A day matches if it is in all three sets. In each, bit n stands for the value n.
struct DayPattern {
  static constexpr std::uint32_t all_weekdays = 0xfe;
  static constexpr std::uint32_t all_months = 0x1ffe;
  static constexpr std::uint32_t all_days = 0xfffffffe;

  // Monday is 1, and Sunday is 7.
  std::uint32_t weekdays = all_weekdays;

  std::uint32_t months = all_months;
  std::uint32_t days = all_days;

  // When this is set, day 1 is the last of its month, and day 2 the one before.
  bool counts_from_end = false;

  auto operator<=>(const DayPattern&) const = default;
};

// The cover is a few patterns that match all of `days`. Of the other days in `window`, they match
// only those that no pattern can tell from one of `days`: every second Monday gives every Monday.
std::vector<DayPattern> cover(const time::DaySet& days, time::DateRange window);

}  // namespace pwc::backend::systemd
