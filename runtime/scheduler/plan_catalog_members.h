// A catalog keeps a member for each of its plans.

#pragma once

#include <map>
#include <string_view>

#include <absl/container/flat_hash_map.h>

#include "runtime/scheduler/plan_catalog.h"

namespace pwc::scheduler {

// Each index of the plan is built on first use, since most ticks need none.
struct PlanCatalog::Member {
  store::PlanId id{};

  // The plan is null until it is read.
  std::shared_ptr<const plan::Plan> plan;

  // The job is any that the plan defines, unless all of them have left.
  const JobRecord* some_job = nullptr;

  bool is_in_use = false;

  // The plan's first job has this number in the catalog.
  std::size_t offset = 0;

  absl::flat_hash_map<std::string_view, std::vector<plan::JobId>> templates_by_name;
  std::optional<plan::Producers> producers;

  plan::Plan earlier_plan;
  std::optional<plan::Producers> earlier_producers;

  plan::JobId number_of(plan::JobId id) const {
    return static_cast<plan::JobId>(offset + support::index_of(id));
  }

  std::vector<plan::Run> renumbered(std::vector<plan::Run> runs) const {
    for (plan::Run& run : runs) {
      run.job = number_of(run.job);
    }
    return runs;
  }
};

struct PlanCatalog::Members {
  std::map<store::PlanId, Member> by_id;

  // Each project's earlier plans come with the last date on which their jobs can have runs.
  std::map<store::ProjectId, std::map<store::PlanId, time::Day>> former;
};

}  // namespace pwc::scheduler
