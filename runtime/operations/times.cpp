#include "runtime/operations/times.h"

#include <absl/time/time.h>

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

std::optional<scheduler::Since> parse_since(const std::string& text, const time::Zone& zone) {
  if (text.find_first_of("Tt") == std::string::npos) {
    return time::parse_date(text);
  }
  return parse_time(text, zone);
}

}  // namespace pwc::operations
