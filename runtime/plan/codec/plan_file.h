#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/plan/plan.h"
#include "runtime/plan/plan_error.h"

namespace pwc::plan {

// Every id in the result is valid, and every expression is within the limits. Throws PlanError,
// whose message names the file.
Plan read_plan(const std::filesystem::path& path);

struct PlanFile {
  std::string bytes;
  Plan plan;
};

// The same, with the bytes that it was read from.
PlanFile read_plan_file(const std::filesystem::path& path);

// The same for the bytes of a plan file.
Plan decode_plan(std::string_view file);

// Whether the file starts as a plan does, whatever its state after that.
bool is_plan_file(const std::filesystem::path& path);

}  // namespace pwc::plan
