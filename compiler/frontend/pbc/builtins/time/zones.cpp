#include "compiler/frontend/pbc/builtins/time/zones.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "compiler/frontend/pbc/ruby/lift.h"

namespace pwc::frontend::pbc::dates {
namespace {

struct NamedZone {
  std::string_view name;
  double hours;
};

constexpr std::array<NamedZone, 12> common_zones = {{
    {"UTC", 0},
    {"UT", 0},
    {"GMT", 0},
    {"Z", 0},
    {"EST", -5},
    {"EDT", -4},
    {"CST", -6},
    {"CDT", -5},
    {"MST", -7},
    {"MDT", -6},
    {"PST", -8},
    {"PDT", -7},
}};

constexpr std::array<NamedZone, 14> date_zones = {{
    {"WET", 0},
    {"BST", 1},
    {"CET", 1},
    {"CEST", 2},
    {"EET", 2},
    {"EEST", 3},
    {"MSK", 3},
    {"IST", 5.5},
    {"SGT", 8},
    {"HKT", 8},
    {"JST", 9},
    {"KST", 9},
    {"AEST", 10},
    {"AEDT", 11},
}};

std::optional<std::int64_t> named_offset(std::span<const NamedZone> zones, std::string_view name) {
  const auto zone = std::ranges::find(zones, name, &NamedZone::name);
  if (zone == zones.end()) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(zone->hours * time::seconds_per_hour);
}

bool is_offset(Machine& machine, Number seconds) {
  return is_within(machine, seconds, 1 - time::seconds_per_day, time::seconds_per_day - 1);
}

TimeZone named_time_zone(Machine& machine, const std::string& name) {
  if (name == "UTC" || name == "Z" || name == "-00:00") {
    return {Time::Kind::Utc};
  }
  if (const std::optional<std::int64_t> offset = numeric_offset(name)) {
    return {Time::Kind::FixedOffset, *offset};
  }

  if (name.size() == 1) {
    machine.refuse("pwc has no military zones", "write an offset, such as \"+09:00\"");
  }
  machine.raise(
      "ArgumentError",
      R"("+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: )" + name);
}

Value abbreviation_at(Call& call) {
  const absl::Time instant = absl::FromUnixSeconds(call.integer(0));
  return call.machine.string(call.machine.zone().rules().At(instant).zone_abbr);
}

}  // namespace

std::optional<std::int64_t> numeric_offset(std::string_view zone) {
  if (!zone.starts_with('+') && !zone.starts_with('-')) {
    return std::nullopt;
  }

  std::string_view rest = zone.substr(1);
  const bool has_colons = rest.find(':') != std::string_view::npos;
  std::int64_t seconds = 0;

  for (std::int64_t unit = time::seconds_per_hour; unit > 0; unit /= 60) {
    const std::string_view digits = rest.substr(0, 2);
    if (digits.size() < 2 || digits.find_first_not_of("0123456789") != std::string_view::npos ||
        digits >= "60") {
      break;
    }

    seconds += std::stoi(std::string(digits)) * unit;
    rest.remove_prefix(2);
    if (rest.empty()) {
      return zone.starts_with('-') ? -seconds : seconds;
    }

    if (has_colons != rest.starts_with(':')) {
      break;
    }
    rest.remove_prefix(has_colons ? 1 : 0);
  }
  return std::nullopt;
}

std::optional<std::int64_t> common_offset(std::string_view zone) {
  const std::optional<std::int64_t> offset = numeric_offset(zone);
  return offset ? offset : named_offset(common_zones, zone);
}

std::int64_t date_offset(Machine& machine, std::string_view zone) {
  std::string name = upper_case(zone);

  // Date also reads "+9" and "+9:00".
  if (name.size() == 2 || name.find(':') == 2) {
    name.insert(1, name.starts_with('+') || name.starts_with('-') ? "0" : "");
  }

  std::optional<std::int64_t> offset = common_offset(name);
  if (!offset) {
    offset = named_offset(date_zones, name);
  }
  if (!offset || !is_offset(machine, *offset)) {
    machine.refuse("pwc does not know the zone `" + std::string(zone) + "`",
                   "write an offset, such as \"+09:00\"");
  }
  return *offset;
}

TimeZone expect_time_zone(Machine& machine, const Value& zone) {
  if (zone.is_nil()) {
    return {};
  }

  TimeZone time_zone{Time::Kind::FixedOffset};
  if (const auto* name = zone.as<String>()) {
    time_zone = named_time_zone(machine, machine.witness().pin(name->text));
  } else {
    time_zone.offset = machine.witness().pin(seconds_in(machine, zone).whole);
  }

  if (!is_offset(machine, time_zone.offset)) {
    machine.raise("ArgumentError", "utc_offset out of range");
  }
  return time_zone;
}

TimeZone expect_date_time_zone(Machine& machine, const Value& offset) {
  if (const auto* name = offset.as<String>()) {
    return {Time::Kind::DateTime, date_offset(machine, machine.witness().pin(name->text))};
  }

  const Seconds seconds = seconds_in_days(machine, offset);
  if (seconds.nanoseconds != 0 || !is_offset(machine, seconds.whole)) {
    machine.refuse("a DateTime's offset is a fraction of a day, and Ruby would ignore this one",
                   "write it as \"+09:00\" or `Rational(9, 24)`");
  }
  return {Time::Kind::DateTime, machine.witness().pin(seconds.whole)};
}

Value zone_name(Machine& machine, Time& time) {
  if (time.kind != Time::Kind::Local) {
    return time.kind == Time::Kind::Utc ? machine.string("UTC") : Value();
  }

  const ir::Bounds instants = machine.witness().bounds(time.instant);
  const bool is_steady = machine.zone().is_steady(instants.low, instants.high);

  Call call{machine, {}, "zone", {is_steady ? Number(instants.low) : time.instant}};
  return lift(call, abbreviation_at);
}

std::string upper_case(std::string_view ascii) {
  std::string upper(ascii);
  for (char& letter : upper) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  return upper;
}

}  // namespace pwc::frontend::pbc::dates
