// A timeline has the runs of one date in time: as they ran, and from now on as they are forecast.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/forecast.h"

namespace pwc::operations {

struct TimelineRun {
  store::RunKey key;
  std::string id;
  time::Day date = 0;

  // A run that is not registered yet has no state.
  std::optional<store::State> state;

  // These are on record for what has happened, and expected for what has not.
  std::optional<store::Time> start;
  std::optional<store::Time> finish;

  // It is not known whether a run is late if that turns on one that has never been timed.
  std::optional<store::Time> deadline;
  std::optional<bool> is_late;

  // It has failed, or does not succeed for another reason unless somebody acts.
  bool is_stuck = false;

  // This is its place in the forecast, if it has yet to succeed and there is one.
  std::optional<forecast::RunIndex> expected;

  // This is the first line of its record's note, if it has ended without success.
  std::string note;

  // It is negative for a run that is late, and the least of all for one that is late with no
  // finish.
  std::optional<store::Duration> time_to_spare() const;
};

struct PathStep {
  TimelineRun run;

  // From then on, it waited for neither a producer, nor its time, nor its data.
  std::optional<store::Time> ready;

  // The middle of a long path is left out. So many of its runs come just before this one.
  std::size_t runs_left_out = 0;
};

// Each run of a critical path waits last for the one before it, or did so.
struct CriticalPath {
  enum class Reason : std::uint8_t {
    Chosen,    // the request names its last run
    Deadline,  // that is among the closest to their deadlines, or the furthest past them
    Stuck,     // that does not succeed unless somebody acts
    Last       // that is the last of the date to finish
  };

  Reason reason = Reason::Last;
  std::vector<PathStep> steps;
};

struct Timeline {
  store::Time now;
  time::Day date = 0;

  // This is the zone of the first run's project.
  time::Zone zone;

  std::vector<TimelineRun> runs;
  std::vector<CriticalPath> paths;

  // There is none for a past date on which nothing is waiting or running.
  std::optional<forecast::Forecast> forecast;
};

struct TimelineRequest {
  // The default is the first current date that has work to do, or else the last.
  std::optional<time::Day> date;

  // Unless this is empty, the path of the run with this id comes first.
  std::string run;

  // These are as for a forecast.
  std::optional<std::size_t> slots;
  std::optional<std::size_t> max_coming_runs;
};

Timeline timeline(const Context& context, const TimelineRequest& request);

struct TimelineTotals {
  // The other runs are expected to succeed at a known time.
  std::int64_t ended = 0;
  std::int64_t stuck = 0;
  std::int64_t untimed = 0;

  // These are the first start and the last finish.
  std::optional<store::Time> start;
  std::optional<store::Time> finish;

  DeadlineCounts deadlines;
};

TimelineTotals totals_of(const Timeline& timeline);

struct TimelineSearch {
  enum class Order : std::uint8_t {
    Start,     // the earliest first
    Duration,  // the longest first
    Deadline   // only the runs that have one, and first that with the least time to spare
  };

  Order order = Order::Start;

  // Only the runs are meant whose ids hold a match, and that run at some time from `from` to `to`.
  std::string filter;
  std::optional<store::Time> from;
  std::optional<store::Time> to;
};

std::vector<const TimelineRun*> search_timeline(const Timeline& timeline,
                                                const TimelineSearch& search);

// A run takes a slot until this time, as far as anybody knows.
std::optional<store::Time> busy_until(const TimelineRun& run, store::Time now);

}  // namespace pwc::operations
