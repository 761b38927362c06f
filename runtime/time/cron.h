#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/time/civil.h"

namespace pwc::time {

// This is the schedule of a coordinator with a cron frequency. In each set, bit n stands for the
// value n.
struct Cron {
  static constexpr std::int8_t every_week = 0;
  static constexpr std::int8_t last_week = -1;

  std::uint64_t minutes = 0;
  std::uint32_t hours = 0;

  // January is 1.
  std::uint16_t months = 0;

  // A day fires if the days of the month pick it, or the weekdays do.
  std::uint32_t days = 0;

  // `L` is 0, and `L-3` is 3.
  std::optional<std::uint8_t> days_before_last;

  // With `W`, a day of the month moves to the nearest Monday to Friday of that month.
  bool moves_off_weekend = false;

  // Sunday is 0.
  std::uint8_t weekdays = 0;

  // The week picks one of a weekday's occurrences in the month, from 1 to 5.
  std::int8_t week = every_week;

  // The fields are read on a clock this many seconds east of UTC.
  std::int32_t offset = 0;

  // `start` itself can fire, and `end` cannot.
  Instant start = 0;
  Instant end = 0;

  // The firings run from `from` up to but not including `until`, whatever `start` and `end` are.
  std::vector<Instant> between(Instant from, Instant until) const;

  // The same firings are counted without being listed.
  std::int64_t count_between(Instant from, Instant until) const;

  // The result is the first of those firings.
  std::optional<Instant> first_between(Instant from, Instant until) const;

  bool operator==(const Cron&) const = default;
};

}  // namespace pwc::time
