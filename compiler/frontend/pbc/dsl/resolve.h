#pragma once

#include <vector>

#include "compiler/frontend/pbc/dsl/job.h"

namespace pwc::frontend::pbc {

// A job with all that it inherits, and with its late strings evaluated.
struct Resolved {
  Job* job = nullptr;

  // Of a composite, in order, however they were nested. Any other job is its own step.
  std::vector<Job*> steps;
};

// Hands each group's settings down to its members. A job with a mistake is left out, and the
// mistake is added to the machine's findings.
std::vector<Resolved> resolve_jobs(Machine& machine, Job& file);

// Runs `work` for one job. A mistake in it becomes a finding, so that other jobs are still checked.
void keep_going(Machine& machine, const std::function<void()>& work);

}  // namespace pwc::frontend::pbc
