// Which of a store's projects a plan is a later version of. docs/projects.md has the rules.

#pragma once

#include <cstddef>
#include <vector>

#include "runtime/scheduler/release.h"
#include "runtime/scheduler/roster.h"

namespace pwc::scheduler {

struct Ancestor {
  ProjectRecord project;

  // How many jobs the project has now, and how many of those the plan holds.
  std::size_t jobs = 0;
  std::size_t shared_jobs = 0;
};

// The likeliest first. There are several where a plan merges projects, or where format 1 kept older
// plans of one. `store` may be null if the roster is empty.
std::vector<Ancestor> ancestors_of(const Release& release, store::PlanId id, bool is_ticked,
                                   const Roster& roster, store::Store* store);

}  // namespace pwc::scheduler
