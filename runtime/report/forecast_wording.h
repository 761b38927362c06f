// These put the runs of a forecast into words.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/forecast/forecast.h"

namespace pwc::report {

// This gives "a, b and 7 more".
std::string some_ids(const forecast::Forecast& forecast, std::span<const forecast::RunIndex> runs);

// A forecast is never right to the second, so this gives "1h20m" for anything near that.
std::string format_roughly(store::Duration duration);

// It is zero for a run whose start is not known.
store::Duration time_in_queue(const forecast::ExpectedRun& run);

// Both follow the run's id: the first on a critical path, below its producer, and the second in a
// table. They may be empty.
std::string describe_step(const forecast::Forecast& forecast, forecast::RunIndex index);
std::string describe_outlook(const forecast::Forecast& forecast, forecast::RunIndex index);

// This is the same as the last, but does not say that the run is late.
std::string explain_outlook(const forecast::Forecast& forecast, forecast::RunIndex index);

// These say what the forecast could not know. They are whole lines, which begin with `note:`.
std::vector<std::string> notes_on(const forecast::Forecast& forecast);

}  // namespace pwc::report
