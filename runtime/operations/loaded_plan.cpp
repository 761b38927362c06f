#include "runtime/operations/loaded_plan.h"

#include "runtime/process/job_files.h"

namespace pwc::operations {

LoadedPlan::LoadedPlan(const std::filesystem::path& path, const std::string& part)
    : file_(plan::read_plan_file(path)),
      version_{.plan = file_.plan,
               .file = file_.bytes,
               .source = {process::host_name(), source_path(path)},
               .part = part} {}

std::string source_path(const std::filesystem::path& plan) {
  return std::filesystem::absolute(plan).lexically_normal();
}

}  // namespace pwc::operations
