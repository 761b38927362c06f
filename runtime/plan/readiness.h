// Done-flags, `latest`, `future` and input logic decide whether a coordinator action has its
// inputs.

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runtime/el/calls.h"
#include "runtime/plan/action.h"
#include "runtime/plan/expression.h"

namespace pwc::plan {

// A probe tells whether the instance `uri` of an input, whose done-flag is at `flag_path`, is there
// to be read.
using InstanceProbe =
    std::function<bool(const Event& input, const std::string& uri, const std::string& flag_path)>;

struct Readiness {
  bool is_ready = false;

  // An action that is not ready lists the flag paths that were looked for in vain, and the searches
  // that came up short, as `name: latest(-1)`.
  std::vector<std::string> missing;

  // Once the action is ready, `Moment::facts` must point to these while its texts are rendered.
  el::RunFacts facts;

  // The input logic of a ready action holds by these instances.
  std::vector<std::string> chosen;
};

// `actual_time` is when the action was created, which `latest` counts back from. `minutes_waited`
// counts as for the timeout.
Readiness check_inputs(const Expressions& expressions, const Action& action, const Moment& moment,
                       time::Instant actual_time, std::int64_t minutes_waited,
                       const InstanceProbe& is_there);

// The search is shown as a coordinator writes it: `latest(-1)`, `futureRange(0, 2, 10)`.
std::string describe(const Expressions& expressions, const Search& search, const Moment& moment);

}  // namespace pwc::plan
