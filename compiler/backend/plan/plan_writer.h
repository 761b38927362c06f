#pragma once

#include <filesystem>
#include <string>

#include "runtime/plan/plan.h"
#include "runtime/plan/plan_error.h"

namespace pwc::backend {

// The bytes of a plan file. They depend on the jobs and their order alone, not on which other
// expressions were built or when. Throws plan::PlanError for a plan that is past a limit.
std::string encode_plan(const plan::Plan& plan);

// Replaces a plan in one step, so a failure leaves what was there, and writes to a pipe or a
// terminal. Throws plan::PlanError, also if any other file is in the way.
void write_plan_file(const std::string& bytes, const std::filesystem::path& path);

inline void write_plan(const plan::Plan& plan, const std::filesystem::path& path) {
  write_plan_file(encode_plan(plan), path);
}

}  // namespace pwc::backend
