// A replay runs an estate on a site, and holds the forecasts that are made on the way against what
// then happens. A forecast sees only the store, as it is at that moment.

#pragma once

#include <array>
#include <chrono>
#include <vector>

#include "tests/runtime/forecast/replay/estate.h"

namespace pwc::forecast::testing {

struct ReplaySpec {
  EstateSpec estate;

  // The first days give the store its timings, and the reports their deadlines. The others count.
  int first_days = 10;
  int days = 30;

  store::Duration forecast_interval = std::chrono::minutes(5);
};

// It is about the runs that have deadlines.
struct Score {
  // Forecasts are sorted by whether the run finished within so many hours of them.
  static constexpr std::array<int, 4> hours_ahead{1, 3, 6, 24};

  // Each is an expected finish less the real one.
  std::array<std::vector<store::Duration>, hours_ahead.size()> errors;

  int deadlines = 0;

  // The first warning of each miss came this long before the deadline.
  std::vector<store::Duration> lead_times;

  // These had no warning, and were so late.
  std::vector<store::Duration> silent_misses;

  // These had a warning, and were on time with so much to spare.
  std::vector<store::Duration> false_warnings;

  bool operator==(const Score&) const = default;
};

Score replay(const ReplaySpec& spec);

// At least so many percent of the values are no greater than the result. There is at least one.
store::Duration percentile(std::vector<store::Duration> values, int percent);

std::vector<store::Duration> magnitudes(std::vector<store::Duration> values);

}  // namespace pwc::forecast::testing
