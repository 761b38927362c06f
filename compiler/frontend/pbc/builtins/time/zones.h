// Zones and offsets from UTC are read here, as scripts write them.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/builtins/time/clock.h"

namespace pwc::frontend::pbc::dates {

// The zone is written as "+09", "+0900", "+09:00" or "+09:00:00".
std::optional<std::int64_t> numeric_offset(std::string_view zone);

// The names that Time knows, such as "GMT" and "PST", count as well. `zone` is in upper case.
std::optional<std::int64_t> common_offset(std::string_view zone);

// Date knows more names. One that pwc does not know is refused.
std::int64_t date_offset(Machine& machine, std::string_view zone);

// The argument of Time's `new` and `getlocal`, and of DateTime's `new` and `new_offset`.
TimeZone expect_time_zone(Machine& machine, const Value& zone);
TimeZone expect_date_time_zone(Machine& machine, const Value& offset);

// The name is "UTC", "JST" and so on, or nil for a Time that has only an offset.
Value zone_name(Machine& machine, Time& time);

std::string upper_case(std::string_view ascii);

}  // namespace pwc::frontend::pbc::dates
