#pragma once

#include <cstdint>

#include "runtime/time/civil.h"
#include "runtime/time/zone.h"

namespace pwc::time {

// A coordinator's actions, or a dataset's instances, recur at a fixed frequency from an origin.
struct Recurrence {
  enum class Unit : std::uint8_t { Minute, Day, Month };

  Instant origin = 0;
  std::int64_t count = 1;
  Unit unit = Unit::Day;
  Zone zone;

  // Each time is one addition from the origin, which has index 0. The index may be negative.
  Instant at(std::int64_t index) const;

  // The result is the index of the last time at or before `time`.
  std::int64_t index_at(Instant time) const;

  bool operator==(const Recurrence&) const = default;
};

// Minutes are elapsed time. Days and months keep the time of day in `zone`, as Java's calendar
// does.
Instant advance(Instant time, std::int64_t amount, Recurrence::Unit unit, const Zone& zone);

}  // namespace pwc::time
