// Decoding a large plan takes longer than most questions about it do. A plan never changes once it
// is decoded, so a process that answers many questions keeps the last few for all of its threads.

#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "runtime/plan/plan.h"

namespace pwc::plan {

// No plan is kept until this is called.
void keep_decoded_plans(std::size_t count);

// A plan is known by its bytes, so one that is kept is never out of date.
std::shared_ptr<const Plan> decode_shared_plan(std::string file);

}  // namespace pwc::plan
