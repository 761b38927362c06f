// The flow says which jobs read what others make, on any date.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/dependencies/graph.h"
#include "runtime/plan/plan.h"

namespace pwc::inspect {

class Flow {
 public:
  explicit Flow(plan::Plan plan);

  // Unlike the checks, the flow takes in the inputs that an action can start without, and those of
  // `latest` and `future`. In this plan they are needs too.
  const plan::Plan& plan() const { return plan_; }

  const dependencies::Graph& graph() const { return graph_; }

  const std::string& name_of(plan::JobId job) const {
    return plan_.expressions.strings[plan_.jobs[job].name];
  }

 private:
  plan::Plan plan_;
  dependencies::Graph graph_;
};

// So many seconds after it is due, a run of the job must have succeeded. Where patterns give its
// runs several deadlines, this is the shortest, and an SLA counts as it is for the first run.
std::optional<std::int64_t> deadline_of(const plan::Plan& plan, plan::JobId job);

}  // namespace pwc::inspect
