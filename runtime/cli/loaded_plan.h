#pragma once

#include "runtime/cli/commands.h"
#include "runtime/plan/plan_file.h"
#include "runtime/scheduler/plan_version.h"

namespace pwc::run_cli {

// The plan that the command line names, as it was when it was read.
class LoadedPlan {
 public:
  // Throws PlanError.
  explicit LoadedPlan(const Options& options);

  LoadedPlan(const LoadedPlan&) = delete;
  LoadedPlan& operator=(const LoadedPlan&) = delete;

  const plan::Plan& plan() const { return file_.plan; }

  const scheduler::PlanVersion& version() const { return version_; }

 private:
  plan::PlanFile file_;
  scheduler::PlanVersion version_;
};

// What a store knows a plan file by. Links are not followed, since a deploy may switch one.
std::string source_path(const std::filesystem::path& plan);

}  // namespace pwc::run_cli
