#include "runtime/forecast/estimates.h"

#include <algorithm>

#include <absl/container/inlined_vector.h>

namespace pwc::forecast {
namespace {

using Samples = absl::InlinedVector<Duration, store::JobTimings::max_kept>;

template <class Values>
auto median(Values& values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

Duration usual(std::span<const Duration> samples) {
  Samples values(samples.begin(), samples.end());
  return median(values);
}

// Only the longer samples can still come true. They run out in the end, and by then delays have a
// long tail: what is far past its usual time tends to stay away for long.
Remainder remainder_after(Duration elapsed, std::span<const Duration> samples) {
  Samples longer;
  for (const Duration sample : samples) {
    if (sample > elapsed) {
      longer.push_back(sample - elapsed);
    }
  }

  const Duration by_samples = longer.empty() ? Duration() : median(longer);
  const Duration by_delay = (elapsed - usual(samples)) / 2;
  return {std::max(by_samples, by_delay), longer.empty()};
}

double pace_of(std::vector<double> ratios) {
  constexpr std::size_t fewest_ratios = 8;
  constexpr double least_slowing = 1.15;

  const double pace = ratios.size() < fewest_ratios ? 1 : median(ratios);
  return pace < least_slowing ? 1 : pace;
}

// A clock that was set during an attempt may have left any number.
TimingTable::TimingTable(std::vector<store::JobTimings> timings) : timings_(std::move(timings)) {
  constexpr Duration longest = std::chrono::days(366);

  by_job_.reserve(timings_.size());
  for (store::JobTimings& job : timings_) {
    std::erase_if(job.durations,
                  [&](Duration time) { return time < Duration() || time > longest; });
    std::erase_if(job.arrivals, [&](Duration time) { return time < -longest || time > longest; });
    by_job_.emplace(job.job, &job);
  }
}

bool TimingTable::has_durations() const {
  return std::ranges::any_of(timings_,
                             [](const store::JobTimings& job) { return !job.durations.empty(); });
}

const store::JobTimings& TimingTable::of(const std::string& job) const {
  static const store::JobTimings none;

  const auto timings = by_job_.find(job);
  return timings == by_job_.end() ? none : *timings->second;
}

std::optional<Duration> TimingTable::usual_duration(const std::string& job) const {
  const std::vector<Duration>& durations = of(job).durations;
  return durations.empty() ? std::nullopt : std::optional(usual(durations));
}

}  // namespace pwc::forecast
