// A job stands for all of its runs, so a pattern of their ids may match some and not others.

#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::checks {

struct PatternFit {
  std::size_t position = 0;

  // Otherwise the pattern may pick runs, as `sh_report_*-01` does.
  bool takes_every_run = false;
};

// The result has the patterns that could match a run of the job, whatever numbers its ids hold.
std::vector<PatternFit> fits_of(const plan::Plan& plan, const plan::Job& job,
                                const plan::Patterns& patterns);

}  // namespace pwc::checks
