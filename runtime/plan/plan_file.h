#pragma once

#include <filesystem>
#include <stdexcept>

#include "runtime/plan/plan.h"

namespace pwc::plan {

// A plan file cannot be used. The message names the file and says why.
class PlanError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Every id in the result is valid. Throws PlanError.
Plan read_plan(const std::filesystem::path& path);

}  // namespace pwc::plan
