// Calendar events are written as systemd.time(7) describes them.

#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "compiler/backend/systemd/day_patterns.h"
#include "compiler/backend/systemd/due_times.h"

namespace pwc::backend::systemd {

// In each set, bit n stands for the value n.
struct CalendarEvent {
  std::string zone;
  DayPattern days;
  std::uint64_t hours = 0;
  std::uint64_t minutes = 0;
  std::uint64_t seconds = 0;

  // The text is for `OnCalendar=`, and looks like "Mon..Fri *-*-* 09:30:00 Asia/Tokyo".
  std::string text() const;

  // The words are for a unit's name, and leave out the zone: "MontoFri-09h30".
  std::string words() const;

  auto operator<=>(const CalendarEvent&) const = default;
};

// The events are sorted.
using Calendar = std::vector<CalendarEvent>;

// The calendar elapses at each due time, and at others only where systemd has no way to say which.
Calendar calendar_of(const std::vector<DueTimes>& due_times);

}  // namespace pwc::backend::systemd
