#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "runtime/plan/plan.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// A version is a plan on its way into a store.
struct PlanVersion {
  const plan::Plan& plan;

  // The file's bytes hold the plan, and the source says where they were read.
  std::string_view file;
  store::PlanSource source;

  // If the plan holds only a part of its project, the part is named here. Otherwise this is empty.
  std::string part;

  bool is_plan_of(const store::ProjectRecord& project, store::Store& store) const {
    return store.find_plan(file) == project.plan;
  }
};

using JobNames = absl::flat_hash_set<std::string>;

// Each name comes once, in the plan's order.
std::vector<std::string> job_names(const plan::Plan& plan);

// Unlike coordinators, they have no runs outside the plan's dates.
bool has_pbc_jobs(const plan::Plan& plan);

plan::Plan stored_plan(store::Store& store, store::PlanId id);

// This decodes nothing if the process has kept the plan.
std::shared_ptr<const plan::Plan> shared_stored_plan(store::Store& store, store::PlanId id);

}  // namespace pwc::scheduler
