#pragma once

#include <cstddef>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::lsp {

struct NextRuns {
  // The earliest comes first.
  std::vector<plan::Run> runs;

  // No run is still to come, so these are the last ones.
  bool are_past = false;
};

// The result has the first few runs of these jobs that are due at `now` or later.
NextRuns next_runs(const plan::Plan& plan, const std::vector<plan::JobId>& jobs, time::Instant now);

}  // namespace pwc::lsp
