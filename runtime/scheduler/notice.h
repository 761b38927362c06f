#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/scheduler/timing.h"

namespace pwc::scheduler {

// A registration has done something that an operator should know of.
struct Notice {
  enum class Kind : std::uint8_t {
    NewProject,      // The plan begins a project beside those that the store has.
    JobsRetired,     // The `jobs` have left the project.
    ActionsLeftOut,  // The one of the `jobs` had ended, so ticks left out its actions of `dates`.
    NotBegun,        // Ticking begins only with the first of the `dates`.
    TookBackRuns,    // The `last_tick` had a wrong clock, and `count` runs were taken back.
    CatchingUp       // The `last_tick` was `count` days ago.
  };

  Kind kind = Kind::NewProject;
  std::vector<std::string> jobs;
  time::DateRange dates;
  std::int64_t count = 0;
  ZonedTime last_tick;

  bool operator==(const Notice&) const = default;
};

}  // namespace pwc::scheduler
