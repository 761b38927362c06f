#pragma once

#include <filesystem>

#include "runtime/scheduler/plan_version.h"

namespace pwc::operations {

// A line has a job's name, with C's escapes, and may go on after a tab. A job that the plan lacks
// is an Error, since the two files were then not made together.
scheduler::JobNames read_job_list(const std::filesystem::path& path, const plan::Plan& plan);

}  // namespace pwc::operations
