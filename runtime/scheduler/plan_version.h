#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "runtime/plan/plan.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// A plan on its way into a store.
struct PlanVersion {
  const plan::Plan& plan;

  // The bytes that hold it, and where they were read.
  std::string_view file;
  store::PlanSource source;

  // Empty unless it holds only a part of its project. Then the name of that part.
  std::string part;

  bool is_plan_of(const store::ProjectRecord& project, store::Store& store) const {
    return store.find_plan(file) == project.plan;
  }
};

using JobNames = absl::flat_hash_set<std::string>;

// Each once, in the plan's order.
std::vector<std::string> job_names(const plan::Plan& plan);

// Unlike coordinators, they have no runs outside the plan's dates.
bool has_pbc_jobs(const plan::Plan& plan);

plan::Plan stored_plan(store::Store& store, store::PlanId id);

}  // namespace pwc::scheduler
