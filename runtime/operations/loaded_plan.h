#pragma once

#include <filesystem>
#include <string>

#include "runtime/plan/codec/plan_file.h"
#include "runtime/scheduler/plan_version.h"

namespace pwc::operations {

// This holds a plan file as it was when it was read.
class LoadedPlan {
 public:
  // `part` is as for a PlanVersion. This throws PlanError.
  explicit LoadedPlan(const std::filesystem::path& path, const std::string& part = "");

  LoadedPlan(const LoadedPlan&) = delete;
  LoadedPlan& operator=(const LoadedPlan&) = delete;

  const plan::Plan& plan() const { return file_.plan; }

  const scheduler::PlanVersion& version() const { return version_; }

 private:
  plan::PlanFile file_;
  scheduler::PlanVersion version_;
};

// A store knows a plan file by this path. Links are not followed, since a deploy may switch one.
std::string source_path(const std::filesystem::path& plan);

}  // namespace pwc::operations
