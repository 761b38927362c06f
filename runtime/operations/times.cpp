#include "runtime/operations/times.h"

#include <absl/time/time.h>
#include <fmt/core.h>

#include "runtime/operations/error.h"

namespace pwc::operations {

std::optional<store::Time> parse_time(const std::string& text, const time::Zone& zone) {
  for (const char* format : {"%Y-%m-%d%ET%H:%M:%E*S%Ez", "%Y-%m-%d%ET%H:%M%Ez",
                             "%Y-%m-%d%ET%H:%M:%E*S", "%Y-%m-%d%ET%H:%M", "%Y-%m-%d"}) {
    absl::Time time;
    if (absl::ParseTime(format, text, zone.rules(), &time, nullptr) &&
        time > absl::UnixEpoch() - absl::Hours(8'000'000) &&
        time < absl::UnixEpoch() + absl::Hours(70'000'000)) {
      return store::Time(store::Duration(absl::ToUnixMillis(time)));
    }
  }
  return std::nullopt;
}

store::Time require_time(const std::string& text, const time::Zone& zone) {
  if (const std::optional<store::Time> time = parse_time(text, zone)) {
    return *time;
  }
  throw Error(Error::Kind::BadTime,
              fmt::format("`{}` is not a time in ISO 8601, such as 2027-01-05T09:00Z", text));
}

std::optional<scheduler::Since> parse_since(const std::string& text, const time::Zone& zone) {
  if (text.find_first_of("Tt") == std::string::npos) {
    return time::parse_date(text);
  }
  return parse_time(text, zone);
}

std::string format_range(time::DateRange dates) {
  const std::string first = time::format_date(dates.first);
  return dates.first == dates.last ? first : first + "," + time::format_date(dates.last);
}

}  // namespace pwc::operations
