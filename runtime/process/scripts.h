#pragma once

#include <string>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::process {

// A script is one command of a PBC run. Each is its own shell, and the first that fails ends the
// run.
struct Script {
  // The id is that of the script's step in a composite, or else empty.
  std::string step;

  std::string text;
};

std::vector<Script> scripts_of(const plan::Expressions& expressions, const plan::Batch& batch,
                               const plan::Moment& moment);

}  // namespace pwc::process
