#pragma once

#include <filesystem>
#include <string>

#include <absl/container/flat_hash_set.h>

#include "runtime/plan/plan.h"

namespace pwc::run_cli {

using JobList = absl::flat_hash_set<std::string>;

// A line has a job's name, with C's escapes, and may go on after a tab. Throws Failure for a job
// that the plan lacks, since the two files were then not made together.
JobList read_job_list(const std::filesystem::path& path, const plan::Plan& plan);

}  // namespace pwc::run_cli
