#pragma once

#include <string>

#include "runtime/operations/forecast.h"

namespace pwc::run_cli {

// The text fits on one screen, however many runs there are. What will be late comes first.
std::string format_forecast(const operations::ForecastResult& result);

}  // namespace pwc::run_cli
