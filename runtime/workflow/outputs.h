// A rerun takes old outputs away before its workflow starts, so that no consumer starts on the old
// data.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/el/calls.h"
#include "runtime/plan/plan.h"

namespace pwc::workflow {

enum class Cleanup : std::uint8_t { Nothing, Flags, Data };

struct OldOutput {
  // The URI names a done-flag, or a whole instance.
  std::string uri;
  bool is_flag = true;

  // The reason is empty when the output is to go.
  std::string why_it_stays;
};

// Each flag comes before its instance. `facts` has the instances that searches have found, and
// `mounts` are all of them. It looks at no file.
std::vector<OldOutput> old_outputs(const plan::Plan& plan, const plan::Run& run,
                                   const el::RunFacts& facts,
                                   const std::vector<plan::Mount>& mounts, Cleanup cleanup);

}  // namespace pwc::workflow
