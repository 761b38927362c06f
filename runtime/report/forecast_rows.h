// This makes the rows of `forecast`.

#pragma once

#include "runtime/forecast/forecast.h"
#include "runtime/report/json_values.h"

namespace pwc::report {

Json forecast_row(const forecast::Forecast& forecast, forecast::RunIndex index);

}  // namespace pwc::report
