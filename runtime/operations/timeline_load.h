// The load says how many runs of a timeline run at once, period by period.

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/operations/timeline.h"

namespace pwc::operations {

struct LoadPeriod {
  // So many runs run at once, on average.
  double runs = 0;

  // So many deadlines fall within the period, and so many of them are missed, or will be.
  std::int64_t deadlines = 0;
  std::int64_t late = 0;
};

struct TimelineLoad {
  // The periods follow each other from this time on. There are none if no run has any times.
  store::Time start;
  store::Duration period{};
  std::vector<LoadPeriod> periods;

  // So many runs lie far from all the others, as one that was rerun a week later does.
  std::size_t runs_outside = 0;
};

TimelineLoad load_of(const Timeline& timeline);

}  // namespace pwc::operations
