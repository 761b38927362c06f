// A plan may be a later version of some of a store's projects. docs/projects.md has the rules.

#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "runtime/scheduler/job_table.h"
#include "runtime/scheduler/plan_version.h"

namespace pwc::scheduler {

struct Ancestor {
  ProjectRecord project;

  // The project has so many jobs now, and the plan holds so many of those.
  std::size_t jobs = 0;
  std::size_t shared_jobs = 0;
};

struct Lineage {
  // The likeliest comes first. There are several where a plan merges projects, or where format 1
  // kept older plans of one.
  std::vector<Ancestor> ancestors;

  // If the plan is a part, these plans were that part before.
  std::set<store::PlanId> earlier_parts;

  bool includes(store::ProjectId id) const;
};

// `store` may be null if the job table is empty.
Lineage lineage_of(const PlanVersion& version, store::PlanId id, bool is_ticked,
                   const JobTable& job_table, store::Store* store);

// Each of these jobs of the earlier plan comes with what it is called in the later one, if it has
// been renamed.
std::multimap<std::string, std::string> renamed_jobs(const plan::Plan& earlier,
                                                     const JobNames& names,
                                                     const plan::Plan& later);

}  // namespace pwc::scheduler
