// These turn the last timings of a job into what a forecast expects of it.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/store/timings.h"

namespace pwc::forecast {

using store::Duration;

// This is the median, so one odd day does not move it. There is at least one sample.
Duration usual(std::span<const Duration> samples);

struct Remainder {
  Duration time_left{};

  // It has gone on for longer than any sample.
  bool is_overdue = false;
};

// Something that the samples measure has gone on for so long, and is not over.
Remainder remainder_after(Duration elapsed, std::span<const Duration> samples);

// Each ratio is of a run's duration to its job's usual one. The pace is 1 unless they agree that
// jobs are slower than usual.
double pace_of(std::vector<double> ratios);

class TimingTable {
 public:
  explicit TimingTable(std::vector<store::JobTimings> timings);

  TimingTable(const TimingTable&) = delete;
  TimingTable& operator=(const TimingTable&) = delete;

  bool has_durations() const;

  // Both lists are empty for a job that has never been timed.
  const store::JobTimings& of(const std::string& job) const;

  std::optional<Duration> usual_duration(const std::string& job) const;

 private:
  std::vector<store::JobTimings> timings_;
  absl::flat_hash_map<std::string_view, const store::JobTimings*> by_job_;
};

}  // namespace pwc::forecast
