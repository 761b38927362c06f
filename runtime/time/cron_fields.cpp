#include "runtime/time/cron_fields.h"

#include <array>
#include <bit>

#include <absl/strings/str_join.h>

namespace pwc::time {

std::vector<int> members_of(std::uint64_t set) {
  std::vector<int> members;
  for (; set != 0; set &= set - 1) {
    members.push_back(std::countr_zero(set));
  }
  return members;
}

std::string list_with_ranges(std::uint64_t set, const ListStyle& style) {
  const std::vector<int> members = members_of(set);
  const auto word = [&](std::size_t index) {
    return style.spell != nullptr ? style.spell(members[index]) : std::to_string(members[index]);
  };

  std::vector<std::string> items;
  for (std::size_t first = 0; first < members.size();) {
    std::size_t end = first + 1;
    while (end < members.size() && members[end] == members[end - 1] + 1) {
      ++end;
    }

    const bool is_range = end - first >= style.shortest_range;
    items.push_back(is_range ? word(first) + style.through + word(end - 1) : word(first));
    first = is_range ? end : first + 1;
  }
  return absl::StrJoin(items, ",");
}

std::string cron_field(std::uint64_t set, int first, int last, const ListStyle& style) {
  return std::popcount(set) == last - first + 1 ? "*" : list_with_ranges(set, style);
}

std::string cron_weekday(int weekday) {
  constexpr std::array names{"SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"};
  return names.at(weekday);
}

DaySet days_of(Cron cron, DateRange range) {
  cron.minutes = 1;
  cron.hours = 1;
  cron.offset = 0;

  DaySet days;
  for (const Instant midnight :
       cron.between(range.first * seconds_per_day, (range.last + 1) * seconds_per_day)) {
    days.insert(floor_divide(midnight, seconds_per_day));
  }
  return days;
}

}  // namespace pwc::time
