#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/forecast/troubles.h"
#include "runtime/operations/context.h"

namespace pwc::operations {

struct ForecastRequest {
  // Without dates, it covers what is unfinished and what falls due in the next day.
  std::optional<time::DateRange> dates;

  // Unless this is empty, only the runs whose ids hold a match are asked for. The others still run.
  std::string filter;

  // Unless this is empty, the clock is set to it. It is a text for `parse_time`.
  std::string now;

  // These are as for a forecast::Request.
  std::optional<std::size_t> slots;
  std::size_t default_slots = 2;
  std::optional<std::size_t> max_coming_runs;
  bool leaves_out_backfills = false;

  // Otherwise it is an error to ask for no run.
  bool may_be_empty = false;
};

struct ForecastResult {
  store::Time now;
  forecast::Forecast forecast;
};

// It needs only the right to read the store.
ForecastResult forecast_runs(const Context& context, const ForecastRequest& request);

// These count runs that have a deadline, by what becomes of it.
struct DeadlineCounts {
  std::int64_t will_miss = 0;
  std::int64_t missed = 0;
  std::int64_t in_doubt = 0;
  std::int64_t on_time = 0;

  void add(std::optional<store::Time> deadline, std::optional<bool> is_late, store::Time now);
};

// All three are about the runs that were asked for.
DeadlineCounts count_deadlines(const ForecastResult& result);

// Of the runs that are expected to succeed, this is the closest to its deadline, or else the last.
std::optional<forecast::RunIndex> tightest_run(const ForecastResult& result);

// These have a deadline ahead that will be missed, or hold up runs that are due lately for another
// reason than a failure. The rest is for `attention` to tell, which needs no forecast.
std::vector<forecast::Trouble> coming_troubles(const ForecastResult& result);

}  // namespace pwc::operations
