#pragma once

#include <optional>
#include <string>

#include "compiler/diff/compared_plan.h"
#include "compiler/diff/diff.h"

namespace pwc::diff {

// The change says how a job's runs differ. PBC jobs are compared on the dates that both plans
// cover. The job may be missing from either plan.
std::optional<Change> compare_schedules(const JobPair& job);

// A frequency reads like "every 2 days in Asia/Tokyo".
std::string describe_frequency(const time::Recurrence& times);

}  // namespace pwc::diff
