#include "runtime/cli/loaded_plan.h"

#include "runtime/process/job_files.h"

namespace pwc::run_cli {

LoadedPlan::LoadedPlan(const Options& options)
    : file_(plan::read_plan_file(options.plan)),
      version_{.plan = file_.plan,
               .file = file_.bytes,
               .source = {process::host_name(), source_path(options.plan)},
               .part = options.part} {}

std::string source_path(const std::filesystem::path& plan) {
  return std::filesystem::absolute(plan).lexically_normal();
}

}  // namespace pwc::run_cli
