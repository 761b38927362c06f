// Whether a coordinator action has its inputs: done-flags, `latest`, `future` and input logic.

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runtime/el/calls.h"
#include "runtime/plan/action.h"
#include "runtime/plan/expression.h"

namespace pwc::plan {

// Whether the instance `uri` of an input, whose done-flag is at `flag_path`, is there to be read.
using InstanceProbe =
    std::function<bool(const Event& input, const std::string& uri, const std::string& flag_path)>;

struct Readiness {
  bool is_ready = false;

  // When it is not: the flag paths that were looked for in vain, and the searches that came up
  // short, as `name: latest(-1)`.
  std::vector<std::string> missing;

  // When it is: what `Moment::facts` must point to while the action's texts are rendered.
  el::RunFacts facts;

  // Also then: the instances by which its input logic holds.
  std::vector<std::string> chosen;
};

// `actual_time` is when the action was created, which `latest` counts back from. `minutes_waited`
// counts as for the timeout.
Readiness check_inputs(const Expressions& expressions, const Action& action, const Moment& moment,
                       time::Instant actual_time, std::int64_t minutes_waited,
                       const InstanceProbe& is_there);

// As it is written in a coordinator: `latest(-1)`, `futureRange(0, 2, 10)`.
std::string describe(const Expressions& expressions, const Search& search, const Moment& moment);

}  // namespace pwc::plan
