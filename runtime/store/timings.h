// Forecasts go by each job's latest timings. They are kept apart from the runs, so that reading
// them takes no longer for a long history, and pruning loses none.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/store/record.h"

namespace pwc::store {

// In both lists the oldest comes first.
struct JobTimings {
  static constexpr std::size_t max_kept = 15;

  std::string job;

  // Attempts that succeeded took this long.
  std::vector<Duration> durations;

  // Runs had all of their outside data this long after they were due.
  std::vector<Duration> arrivals;

  bool operator==(const JobTimings&) const = default;
};

class Timings {
 public:
  virtual ~Timings() = default;

  virtual void add_duration(std::string_view job, Duration duration) = 0;
  virtual void add_arrival(std::string_view job, Duration delay) = 0;

  // A job that has never been timed is left out.
  virtual std::vector<JobTimings> all() = 0;
};

}  // namespace pwc::store
