// On which days the runs are that each run of a job waits for. It is found by spelling out the
// names, so it is right however they are computed.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "compiler/dependencies/series.h"

namespace pwc::backend::oozie {

// One stretch of days for each run. A run that needs several has its latest in the first track.
using Track = std::vector<time::DateRange>;

struct ReachQuestion {
  dependencies::Series need;
  std::span<const plan::Moment> runs;

  // The products of each PBC job that may give the names.
  std::vector<std::vector<dependencies::Series>> producers;

  // The day by which a name is looked for outside, if it is. Its arguments are the position of the
  // run, the moment with its item, and whether one of `producers` gives the name.
  std::function<std::optional<time::Day>(std::size_t, const plan::Moment&, bool)> outside_day;
};

// The tracks of each producer, and then those of the outside. Nothing when there are too many names
// or tracks.
std::optional<std::vector<std::vector<Track>>> reach_of(const plan::Plan& plan,
                                                        const ReachQuestion& question);

}  // namespace pwc::backend::oozie
