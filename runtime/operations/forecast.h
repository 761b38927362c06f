#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "runtime/forecast/forecast.h"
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
};

struct ForecastResult {
  store::Time now;
  forecast::Forecast forecast;
};

// It needs only the right to read the store. To ask for no run is an error.
ForecastResult forecast_runs(const Context& context, const ForecastRequest& request);

}  // namespace pwc::operations
