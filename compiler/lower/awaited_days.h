// The awaited days are those of the runs that each run of a job waits for. They are found by
// spelling out the names, so they are right however the names are computed.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/lower/waits.h"

namespace pwc::lower {

// This is the smallest part of a date that a path prints.
enum class DateUnit : std::uint8_t { Day, Month, Year };

// A path of outside data prints this date.
struct PathDate {
  // A path that prints no date has none, and is awaited on the day of the run itself.
  std::optional<plan::NumberId> day;

  DateUnit unit = DateUnit::Day;
};

struct DaysQuery {
  WaitId wait{};

  // Each group holds products of PBC jobs, and gets days of its own.
  std::vector<std::vector<ProductId>> groups;

  // This is set if the days of the wait's outside data are wanted too.
  std::optional<PathDate> outside;
};

// A track holds one range of days for each run. A run that needs several ranges has its latest in
// the first track.
using Track = std::vector<time::DateRange>;

struct AwaitedDays {
  struct Source {
    // No earlier day is ever there, so a run that would need one does not wait for it.
    time::Day first_day = INT32_MIN;

    std::vector<Track> tracks;
  };

  // These are the consumer's runs within the project's dates, and a few before.
  std::vector<plan::Moment> runs;

  // There is a source for each group, and then one for the outside data.
  std::vector<Source> sources;
};

// This gives nothing when there are too many names or tracks.
std::optional<AwaitedDays> awaited_days(const plan::Plan& plan, const Waits& waits,
                                        const DaysQuery& query);

// Queries with equal keys have equal answers. Thousands of waits have a few keys, since the text
// that a need shares with its products is left out.
std::string key_of(const plan::Plan& plan, const Waits& waits, const DaysQuery& query);

}  // namespace pwc::lower
