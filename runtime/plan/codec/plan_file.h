#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/plan/plan.h"
#include "runtime/plan/plan_error.h"

namespace pwc::plan {

// Every id in the result is valid, and every expression is within the limits. A fault is thrown as
// a PlanError, whose message names the file.
Plan read_plan(const std::filesystem::path& path);

struct PlanFile {
  std::string bytes;
  Plan plan;
};

// This reads a plan as `read_plan` does, and keeps the file's bytes too.
PlanFile read_plan_file(const std::filesystem::path& path);

// The bytes of a plan file are checked as `read_plan` checks them.
Plan decode_plan(std::string_view file);

// Only the start of the file counts, so a plan that is damaged after that is still a plan.
bool is_plan_file(const std::filesystem::path& path);

}  // namespace pwc::plan
