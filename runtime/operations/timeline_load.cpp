#include "runtime/operations/timeline_load.h"

#include <algorithm>
#include <array>
#include <chrono>

namespace pwc::operations {
namespace {

struct TimeSpan {
  store::Time first;
  store::Time last;

  store::Duration length() const { return last - first; }

  // The span grows to take in those of the times that are no further from it than its length.
  void reach_for(const std::vector<store::Time>& times) {
    const TimeSpan near{first - length(), last + length()};

    for (const store::Time time : times) {
      if (near.first <= time && time <= near.last) {
        first = std::min(first, time);
        last = std::max(last, time);
      }
    }
  }
};

// The span covers nearly all of the times when runs start and end, and what is near to those.
TimeSpan span_to_show(const Timeline& timeline, const std::vector<TimeSpan>& busy) {
  constexpr std::size_t times_per_outlier = 50;

  std::vector<store::Time> times;
  for (const TimeSpan& run : busy) {
    times.insert(times.end(), {run.first, run.last});
  }
  std::ranges::sort(times);

  const std::size_t outliers = times.size() / times_per_outlier;
  TimeSpan span{times[outliers], times[times.size() - 1 - outliers]};
  span.reach_for(times);

  times = {timeline.now};
  for (const TimelineRun& run : timeline.runs) {
    if (run.deadline) {
      times.push_back(*run.deadline);
    }
  }
  span.reach_for(times);
  return span;
}

// The result is a round length, of which the span takes no more than a chart has room for.
store::Duration period_for(const TimeSpan& span) {
  constexpr std::int64_t max_periods = 120;
  constexpr std::array round_seconds{1,   2,   5,    10,   30,   60,    120,  300,
                                     600, 900, 1800, 3600, 7200, 21600, 43200};

  for (const int seconds : round_seconds) {
    if (span.length() < std::chrono::seconds(seconds) * max_periods) {
      return std::chrono::seconds(seconds);
    }
  }
  return std::chrono::ceil<std::chrono::days>(span.length() / max_periods);
}

void add_busy_time(TimelineLoad& load, const TimeSpan& run) {
  const std::int64_t first = std::max<std::int64_t>((run.first - load.start) / load.period, 0);

  for (std::int64_t index = first; index < std::ssize(load.periods); ++index) {
    const store::Time start = load.start + index * load.period;
    if (start >= run.last) {
      return;
    }

    const std::chrono::duration<double> shared =
        std::min(run.last, start + load.period) - std::max(run.first, start);
    load.periods[index].runs += shared / load.period;
  }
}

}  // namespace

TimelineLoad load_of(const Timeline& timeline) {
  std::vector<TimeSpan> busy;
  for (const TimelineRun& run : timeline.runs) {
    if (const std::optional<store::Time> end = busy_until(run, timeline.now); run.start && end) {
      busy.push_back({*run.start, std::max(*run.start, *end)});
    }
  }
  if (busy.empty()) {
    return {};
  }

  // Periods begin at round times of the project's clock.
  const TimeSpan span = span_to_show(timeline, busy);
  const store::Time wall = store::to_time(timeline.zone.to_wall(store::to_instant(span.first)));

  TimelineLoad load{.period = period_for(span)};
  load.start =
      std::chrono::floor<std::chrono::seconds>(span.first) - wall.time_since_epoch() % load.period;
  load.periods.resize((span.last - load.start) / load.period + 1);
  const store::Time end = load.start + load.period * std::ssize(load.periods);

  for (const TimeSpan& run : busy) {
    add_busy_time(load, run);
    load.runs_outside += run.last < load.start || run.first >= end ? 1 : 0;
  }

  for (const TimelineRun& run : timeline.runs) {
    if (run.deadline >= load.start && run.deadline < end) {
      LoadPeriod& period = load.periods[(*run.deadline - load.start) / load.period];
      ++period.deadlines;
      period.late += run.is_late == true ? 1 : 0;
    }
  }
  return load;
}

}  // namespace pwc::operations
