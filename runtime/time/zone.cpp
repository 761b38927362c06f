#include "runtime/time/zone.h"

#include <algorithm>
#include <cctype>

namespace pwc::time {
namespace {

// Abseil would also open any path, and the host's own zone.
bool is_zone_name(std::string_view name) {
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("/_+-:").find(c) != std::string_view::npos;
  };
  return !name.empty() && std::isupper(static_cast<unsigned char>(name.front())) != 0 &&
         std::ranges::all_of(name, is_allowed);
}

}  // namespace

std::optional<Zone> Zone::find(std::string_view name) {
  Zone zone;
  if (name == zone.name_) {
    return zone;
  }

  zone.name_ = name;
  if (!is_zone_name(name) || !absl::LoadTimeZone(zone.name_, &zone.rules_)) {
    return std::nullopt;
  }

  zone.fixed_offset_ = std::nullopt;
  if (name.starts_with("Fixed/")) {
    zone.fixed_offset_ = zone.offset_at(0);
  }
  return zone;
}

Zone Zone::fixed(std::int64_t offset_seconds) {
  Zone zone;
  zone.rules_ = absl::FixedTimeZone(static_cast<int>(offset_seconds));
  zone.name_ = zone.rules_.name();
  zone.fixed_offset_ = zone.rules_.At(absl::UnixEpoch()).offset;
  return zone;
}

std::int64_t Zone::offset_at(Instant time) const {
  return fixed_offset_ ? *fixed_offset_ : rules_.At(absl::FromUnixSeconds(time)).offset;
}

bool Zone::is_steady(Instant first, Instant last) const {
  if (fixed_offset_) {
    return true;
  }

  // Abseil lists changes for only some 400 years, and repeats them after that.
  constexpr Instant end_of_list = 13'000'000'000;

  absl::TimeZone::CivilTransition change;
  if (!rules_.NextTransition(absl::FromUnixSeconds(std::min(first, end_of_list)), &change)) {
    return true;
  }
  return absl::ToUnixSeconds(rules_.At(change.to).trans) > last;
}

Instant Zone::to_instant(WallTime time) const {
  if (fixed_offset_) {
    return time - *fixed_offset_;
  }
  return absl::ToUnixSeconds(rules_.At(absl::CivilSecond(1970) + time).pre);
}

std::string Zone::format(Instant time) const {
  const std::int64_t offset = offset_at(time);
  std::string text = format_wall_time(time + offset);

  if (text.ends_with(":00")) {
    text.resize(text.size() - 3);
  }
  return text + (offset == 0 ? "Z" : format_offset(offset, ":"));
}

}  // namespace pwc::time
