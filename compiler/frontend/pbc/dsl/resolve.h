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

// Each group's settings are handed down to its members.
std::vector<Resolved> resolve_jobs(Machine& machine, Job& file);

}  // namespace pwc::frontend::pbc
