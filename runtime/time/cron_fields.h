// These write the fields of a cron line or a calendar event. In a set, bit n stands for the value
// n.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/time/cron.h"
#include "runtime/time/day_set.h"

namespace pwc::time {

// The members are in ascending order.
std::vector<int> members_of(std::uint64_t set);

struct ListStyle {
  // If this is null, values are plain decimals.
  std::string (*spell)(int value) = nullptr;

  // `through` stands between the ends of a range, and `shortest_range` values in a row make one.
  const char* through = "-";
  std::size_t shortest_range = 3;
};

// The result is like "1,3-5".
std::string list_with_ranges(std::uint64_t set, const ListStyle& style = {});

// The field is such a list, or "*" when the set has every value from `first` to `last`.
std::string cron_field(std::uint64_t set, int first, int last, const ListStyle& style = {});

// Weekday 0 is "SUN".
std::string cron_weekday(int weekday);

// The result is the days within `range` on which the day fields fire.
DaySet days_of(Cron cron, DateRange range);

}  // namespace pwc::time
