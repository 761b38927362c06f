// A deadline is missed here if a run cannot meet it even with slots for all and no failure.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/checks/context.h"
#include "compiler/dependencies/start_search.h"
#include "runtime/plan/deadlines.h"

namespace pwc::checks {

struct Miss {
  plan::Run run;
  plan::Deadline deadline;
  source::Location place;

  // At best the run is late by this many seconds.
  std::int64_t excess = 0;

  dependencies::Chain chain;
};

struct MissedDeadlines {
  // A job template has one miss at most.
  std::vector<Miss> misses;

  // The work is limited, so these jobs may have been examined on only some of their dates.
  std::vector<plan::JobId> unfinished;
};

MissedDeadlines find_missed_deadlines(const Context& context);

}  // namespace pwc::checks
