#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <absl/time/time.h>

#include "runtime/time/civil.h"

namespace pwc::time {

// A plan holds a time zone's name, and the rules come from the host's tzdata.
class Zone {
 public:
  // The default zone is UTC.
  Zone() = default;

  // The name is tzdata's, or one that `fixed` gave. Paths and `localtime` name no zone.
  static std::optional<Zone> find(std::string_view name);

  static Zone fixed(std::int64_t offset_seconds);

  const std::string& name() const { return name_; }

  // Only UTC and the zones made by `fixed` have a fixed offset.
  std::optional<std::int64_t> fixed_offset() const { return fixed_offset_; }

  // The offset is in seconds east of UTC.
  std::int64_t offset_at(Instant time) const;

  // A zone is steady if its clocks do not change from `first` to `last`.
  bool is_steady(Instant first, Instant last) const;

  // A time that the clocks skip counts from before the change, so 02:30 is the instant shown as
  // 03:30. A time that they repeat is the first.
  Instant to_instant(WallTime time) const;

  WallTime to_wall(Instant time) const { return time + offset_at(time); }

  Day day_at(Instant time) const { return floor_divide(to_wall(time), seconds_per_day); }

  // The form is `2027-01-05T06:00+09:00` or `2027-01-05T06:00Z`, with seconds if there are any.
  std::string format(Instant time) const;

  const absl::TimeZone& rules() const { return rules_; }

  bool operator==(const Zone& other) const { return name_ == other.name_; }

 private:
  std::string name_ = "UTC";
  std::optional<std::int64_t> fixed_offset_ = 0;
  absl::TimeZone rules_;
};

}  // namespace pwc::time
