// This makes the rows of `forecast`.

#pragma once

#include "runtime/operations/forecast.h"
#include "runtime/report/json_values.h"

namespace pwc::report {

Json forecast_row(const forecast::Forecast& forecast, forecast::RunIndex index);

// The object has `has_history`, `slots` and `notes`: what the forecast as a whole rests on.
Json forecast_basis(const forecast::Forecast& forecast);

Json deadline_counts(const operations::DeadlineCounts& counts);

}  // namespace pwc::report
