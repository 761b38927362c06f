// One failed or slow run makes many late, so an operator is shown them together.

#pragma once

#include <vector>

#include "runtime/forecast/forecast.h"

namespace pwc::forecast {

// These runs were asked for, will be late or are stuck, and have critical paths with one origin.
// The runs of a job that is paused, or that has no worker, count as one origin.
struct Trouble {
  // The most urgent comes first: the next deadline to be missed, then the last one that was, then
  // the runs that have none.
  std::vector<RunIndex> runs;
};

// They are ordered as their first runs would be. Of those with no deadline, the largest leads.
std::vector<Trouble> troubles_of(const Forecast& forecast, Time now);

}  // namespace pwc::forecast
