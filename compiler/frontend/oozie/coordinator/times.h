// Oozie writes a time as `2017-10-09T00:00Z` or `2017-10-09T09:00+0900`.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "runtime/time/civil.h"

namespace pwc::frontend::oozie::coordinator {

// The processing zone is the offset in which a coordinator's `start` is written. URI templates,
// date functions and cron fields are all read in it.
struct ProcessingZone {
  // The offset is in seconds east of UTC.
  std::int64_t offset = 0;

  std::string suffix = "Z";

  // The location is that of `start`, and has no place when that could not be read.
  source::Location location;

  std::string format(time::Instant time) const;

  // The name looks like `UTC` or `GMT+09:00`.
  std::string name() const;
};

struct Timestamp {
  time::Instant instant = 0;
  ProcessingZone processing_zone;
};

std::optional<Timestamp> parse_timestamp(std::string_view text);

// A value that is known but is no time is reported.
std::optional<Timestamp> read_timestamp(const EvaluatedText& evaluated, ApplicationReader& reader);

// This one also warns of a time that is not written on the coordinator's clock.
std::optional<time::Instant> read_time(const EvaluatedText& evaluated,
                                       const ProcessingZone& processing_zone,
                                       ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::coordinator
