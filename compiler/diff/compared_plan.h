#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "compiler/diff/line.h"
#include "runtime/plan/plan.h"

namespace pwc::diff {

// These templates share one name. There are none when a plan lacks the job.
using Templates = std::vector<plan::JobId>;

// Each of the two plans is read through one of these.
struct ComparedPlan {
  explicit ComparedPlan(const plan::Plan& plan) : plan(plan), lines(plan.expressions) {
    for (std::size_t number = 0; number < plan.jobs.size(); ++number) {
      const auto job = static_cast<plan::JobId>(number);
      jobs[plan.expressions.strings[plan.jobs[job].name]].push_back(job);
    }
  }

  const plan::Schedule& schedule_of(plan::JobId job) const {
    return plan.schedules[plan.jobs[job].schedule];
  }

  const plan::Plan& plan;
  LineReader lines;
  std::map<std::string_view, Templates> jobs;
};

// A pair holds one job as each of the two plans has it.
struct JobPair {
  const ComparedPlan& before;
  const ComparedPlan& after;
  const Templates& old_templates;
  const Templates& new_templates;
};

}  // namespace pwc::diff
