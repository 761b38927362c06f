#pragma once

#include <vector>

#include "compiler/frontend/pbc/dsl/job.h"

namespace pwc::frontend::pbc {

// A resolved job has all that it inherits, and its late strings have been evaluated.
struct Resolved {
  Job* job = nullptr;

  // A composite's steps are in order, however they were nested. Any other job is its own step.
  std::vector<Job*> steps;
};

// Each group's settings are handed down to its members. A job with a mistake is left out, and the
// mistake is added to the machine's findings.
std::vector<Resolved> resolve_jobs(Machine& machine, Job& file);

// A mistake in the `work` for one job becomes a finding, so that other jobs are still checked.
void keep_going(Machine& machine, const std::function<void()>& work);

}  // namespace pwc::frontend::pbc
