#pragma once

#include <filesystem>

#include "runtime/scheduler/plan_version.h"

namespace pwc::run_cli {

// A line has a job's name, with C's escapes, and may go on after a tab. Throws Failure for a job
// that the plan lacks, since the two files were then not made together.
scheduler::JobNames read_job_list(const std::filesystem::path& path, const plan::Plan& plan);

}  // namespace pwc::run_cli
