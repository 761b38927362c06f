#pragma once

#include <filesystem>
#include <string>

#include "runtime/plan/plan.h"
#include "runtime/plan/plan_error.h"

namespace pwc::backend {

// The bytes depend on the jobs and their order alone, not on which other expressions were built or
// when. A plan::PlanError is thrown for a plan that is past a limit.
std::string encode_plan(const plan::Plan& plan);

// An old plan is replaced in one step, so a failure leaves what was there. The path may also be a
// pipe or a terminal. A failure, or any other file in the way, throws plan::PlanError.
void write_plan_file(const std::string& bytes, const std::filesystem::path& path);

inline void write_plan(const plan::Plan& plan, const std::filesystem::path& path) {
  write_plan_file(encode_plan(plan), path);
}

}  // namespace pwc::backend
